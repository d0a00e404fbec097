#!/bin/bash
# Installs, upgrades or removes jimakubox on Raspberry Pi OS Lite 64-bit. Safe to run again.
set -euo pipefail
umask 022

usage() {
    cat <<'END'
usage: sudo systemd/install.sh [OPTION...]
  --name NAME      the box's name on the network, as NAME.local
  --country CODE   the Wi-Fi country, if none is set yet (default: JP)
  --no-hotspot     make no Wi-Fi network; remembered until --hotspot
  --from FOLDER    take the published model files from a folder
  --uninstall      remove everything but the lectures, models and settings
END
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# The tests set this, and put stand-ins on the PATH for the commands that act on a live system.
root=${JIMAKUBOX_TEST_ROOT:-}
app=$root/opt/jimakubox
boot=$root/boot/firmware
own=$root/etc/jimakubox
profile=$root/etc/NetworkManager/system-connections/jimakubox-hotspot.nmconnection
command=$root/usr/local/bin/jimakubox

packages=(
    avahi-daemon dnsmasq-base fonts-morisawa-bizud-gothic fonts-noto-cjk gcc libatomic1 libc6-dev
    portaudio19-dev python3-dev python3-venv
)
# The text console draws on the prompter's screen, so it must neither blank, blink nor print.
console_options=(consoleblank=0 vt.global_cursor_default=0 logo.nologo)
declare -A files=(
    [jimakubox.service]=/etc/systemd/system/jimakubox.service
    [70-jimakubox.rules]=/etc/udev/rules.d/70-jimakubox.rules
    [modules.conf]=/etc/modules-load.d/jimakubox.conf
    [sysusers.conf]=/etc/sysusers.d/jimakubox.conf
    [environment]=/opt/jimakubox/environment
    [jimakubox.sh]=/usr/local/bin/jimakubox
)

say() { printf '\n== %s\n' "$*"; }
fail() { printf 'install.sh: %s\n' "$*" >&2; exit 1; }

# Standard input to a file, whole or not at all: a torn cmdline.txt would not boot.
put() {
    local path=$1 mask=${2:-022}
    mkdir -p "$(dirname "$path")"
    (umask "$mask" && cat >"$path.new")
    sync "$path.new"
    mv "$path.new" "$path"
}

check_system() {
    [ "$(id -u)" -eq 0 ] || fail "This needs root. Run it with sudo."
    if [ ! -f "$boot/cmdline.txt" ] || [ ! -f "$boot/config.txt" ]; then
        fail "This is not Raspberry Pi OS bookworm or trixie. On other machines use 'make demo'."
    fi
    [ "$(dpkg --print-architecture)" = arm64 ] ||
        fail "This system is 32-bit. Write the card again with Raspberry Pi OS Lite (64-bit)."
}

# Into the folder that is not in use, so that a failed upgrade leaves the box as it was.
build_program() {
    say "Installing packages"
    if ! apt-get update || ! apt-get install -y --no-install-recommends "${packages[@]}"; then
        fail "The system packages could not be installed. Check the network and run this again."
    fi
    slot=a
    [ "$(readlink "$app/current" || true)" != a ] || slot=b
    say "Installing jimakubox"
    mkdir -p "$app"
    python3 -m venv --clear "$app/$slot"
    "$app/$slot/bin/pip" install --no-cache-dir -c "$here/constraints.txt" "$here/.." ||
        fail "jimakubox could not be installed. Check the network and run this again."
    # Some builds of these use instructions that a Pi 4 lacks, and die on import.
    "$app/$slot/bin/python" -c 'import onnxruntime, pyaudio, jimakubox.room.launch' ||
        fail "A library does not run on this machine. The installed version, if any, is unchanged."
}

install_files() {
    local name folder
    for name in "${!files[@]}"; do
        put "$root${files[$name]}" <"$here/$name"
    done
    chmod 755 "$command"
    systemd-sysusers --root="$root/" - <"$here/sysusers.conf"
    for folder in lib/jimakubox lib/jimakubox-models cache/jimakubox; do
        mkdir -p "$root/var/$folder"
        chown jimakubox:jimakubox "$root/var/$folder"
    done
    chmod 700 "$root/var/lib/jimakubox"
    mkdir -p "$own"
    if [ ! -e "$boot/jimakubox.toml" ] && [ ! -e "$root/var/lib/jimakubox/jimakubox.toml" ]; then
        put "$boot/jimakubox.toml" <"$here/jimakubox.toml"
    fi
    udevadm control --reload
    systemctl daemon-reload
}

read_cmdline() { read -ra options < <(tr '\r\n' '  ' <"$boot/cmdline.txt" && echo); }
without_our_block() { sed '/^# jimakubox begin/,/^# jimakubox end/d' "$boot/config.txt"; }

set_up_boot() {
    local option config
    read_cmdline
    for option in "${console_options[@]}"; do
        if [[ " ${options[*]} " != *" $option "* ]]; then
            options+=("$option")
            echo "$option" >>"$own/added-to-cmdline"
        fi
    done
    if [[ " ${options[*]} " == *" console=tty1 "* ]]; then
        echo console=tty3 >>"$own/added-to-cmdline"
    fi
    echo " ${options[*]} " | sed 's/ console=tty1 / console=tty3 /; s/^ //; s/ $//' |
        put "$boot/cmdline.txt"
    config=$(without_our_block)
    printf '%s\n' "$config" '# jimakubox begin' '[all]' 'dtparam=i2c_arm=on' \
        'dtparam=i2c_arm_baudrate=400000' '# jimakubox end' | put "$boot/config.txt"
    systemctl mask getty@tty1.service
}

restore_boot() {
    local option config kept=()
    read_cmdline
    for option in "${options[@]}"; do
        if ! grep -qsxF -e "$option" "$own/added-to-cmdline"; then
            kept+=("$option")
        elif [ "$option" = console=tty3 ]; then
            kept+=(console=tty1)
        fi
    done
    echo "${kept[*]}" | put "$boot/cmdline.txt"
    rm -f "$own/added-to-cmdline"
    config=$(without_our_block)
    printf '%s\n' "$config" | put "$boot/config.txt"
    systemctl unmask getty@tty1.service
}

# A name that the owner chose when writing the card is kept.
set_name() {
    local old
    old=$(cat "$root/etc/hostname")
    if [ -z "$name" ]; then
        name=$old
        [ "$old" != raspberrypi ] || name=jimakubox
    fi
    [ "$name" != "$old" ] || return 0
    raspi-config nonint do_hostname "$name"
    if [ -d "$root/etc/cloud/cloud.cfg.d" ]; then
        echo 'preserve_hostname: true' | put "$root/etc/cloud/cloud.cfg.d/99-jimakubox.cfg"
    fi
}

# From letters that cannot be mistaken for one another across a room.
random_text() {
    python3 -c 'import secrets, sys
print("".join(secrets.choice("acdefhjkmnprtuvwxy3467") for _ in range(int(sys.argv[1]))))' "$1"
}

set_up_hotspot() {
    local copy=$own/hotspot.nmconnection ssid password uuid
    [ "$hotspot" != yes ] || rm -f "$own/no-hotspot"
    [ "$hotspot" != no ] || touch "$own/no-hotspot"
    if [ -e "$own/no-hotspot" ]; then
        # NetworkManager is not told, since this session may be running over the hotspot.
        rm -f "$profile" "$copy"
        return
    fi
    if [ ! -e "$profile" ]; then
        ssid=jimakubox-$(random_text 4) password=$(random_text 14)
        uuid=$(cat /proc/sys/kernel/random/uuid)
        sed "s/@UUID@/$uuid/; s/@NAME@/$ssid/; s/@PASSWORD@/$password/" \
            "$here/hotspot.nmconnection" | put "$profile" 077
    fi
    put "$copy" 027 <"$profile"
    chown root:jimakubox "$copy"
    notes+=("Wi-Fi network: $(sed -n 's/^ssid=//p' "$profile")")
    notes+=("Wi-Fi password: $(sed -n 's/^psk=//p' "$profile")")
    start_hotspot || notes+=("The hotspot did not start. After rebooting, run: jimakubox doctor")
}

start_hotspot() {
    local device
    device=$(LC_ALL=C nmcli -t -f DEVICE,STATE,CONNECTION device status | grep '^wlan0:') || return
    case $device in
        *:jimakubox-hotspot) ;;
        wlan0:connect*)
            # The one radio cannot do both, and this session may be running over it.
            notes+=("Wi-Fi is in use, so the hotspot takes over at the next boot. From then on,")
            notes+=("reach the box over the hotspot or a cable, or run this again with --no-hotspot.")
            ;;
        *)
            if ! grep -q 'cfg80211.ieee80211_regdom=' "$boot/cmdline.txt"; then
                raspi-config nonint do_wifi_country "$country" || return
            fi
            nmcli radio wifi on && nmcli connection load "$profile" &&
                nmcli --wait 30 connection up jimakubox-hotspot
            ;;
    esac
}

install() {
    local lang ready=yes notes=()
    build_program
    say "Setting up the system"
    install_files
    set_up_boot
    set_name
    set_up_hotspot
    say "Choosing the recogniser for this machine"
    systemctl stop jimakubox.service
    ln -sfn "$slot" "$app/current.new"
    mv -T "$app/current.new" "$app/current"
    systemctl enable jimakubox.service avahi-daemon.service
    for lang in ja en; do
        "$command" setup --keep --lang "$lang" "${models[@]}" || ready=no
    done
    systemctl start --no-block jimakubox.service
    sync
    say "jimakubox is installed"
    printf '%s\n' "Address: http://$name.local:8080" "${notes[@]}" \
        "Reboot once, so that the OLED and the prompter's screen are ready: sudo reboot"
    [ "$ready" = yes ] || fail "Set-up did not finish. Put right what it said, and run this again."
}

uninstall() {
    local path
    if [ -e "$root${files[jimakubox.service]}" ]; then
        systemctl stop jimakubox.service
        systemctl disable jimakubox.service
    fi
    restore_boot
    for path in "${files[@]}"; do
        rm -f "$root$path"
    done
    rm -rf "$app" "$own" "$profile" "$root/var/cache/jimakubox"
    systemctl daemon-reload
    sync
    say "jimakubox is removed. Reboot to end the hotspot and bring back the console."
    echo "Kept: lectures in /var/lib/jimakubox, models in /var/lib/jimakubox-models, their user,"
    echo "/boot/firmware/jimakubox.toml and the box's name."
}

action=install name='' country=JP hotspot='' models=()
while [ $# -gt 0 ]; do
    case $1 in
        --name | --country | --from) [ $# -ge 2 ] || fail "$1 needs a value. See --help." ;;&
        --name) name=${2,,} && shift ;;
        --country) country=${2^^} && shift ;;
        --from) models=(--from "$2") && shift ;;
        --hotspot) hotspot=yes ;;
        --no-hotspot) hotspot=no ;;
        --uninstall) action=uninstall ;;
        -h | --help) usage && exit ;;
        *) fail "$1 is not an option. See --help." ;;
    esac
    shift
done
[[ $name =~ ^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)?$ ]] ||
    fail "A name takes only letters, digits and inner hyphens. Give another --name."
[[ $country =~ ^[A-Z]{2}$ ]] || fail "Give --country as two letters, such as JP."
check_system
"$action"
