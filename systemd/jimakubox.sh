#!/bin/sh
# `jimakubox` on an installed box: as the service's own user, with its data and models.
set -eu
[ "$(id -u)" -eq 0 ] || exec sudo "$0" "$@"
app=$(dirname "$0")/../../../opt/jimakubox
set -a
# shellcheck source=/dev/null
. "$app/environment"
unset XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR
# Commands read slides from, and write exports to, the caller's folders. The doctor must instead
# meet the same refusals as the service.
if [ "${1-}" = doctor ]; then may=-all; else may=-all,+dac_override; fi
exec setpriv --reuid jimakubox --regid jimakubox --init-groups --inh-caps "$may" \
    --ambient-caps "$may" "$app/current/bin/jimakubox" "$@"
