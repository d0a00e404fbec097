"""Who may see and change what: viewers, editors and the coordinator."""
