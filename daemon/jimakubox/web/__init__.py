"""The pages, their sockets and the routes behind them."""
