#!/usr/bin/env bash
# Installs Oko as its manual says, each way in a fresh minimal Debian, and runs the demo there. It needs root and debootstrap.
# The arguments choose cases: package (the one in dist/), root and user (the README's commands in a clone of HEAD; user goes on to `go install`).
# Settings: SUITE and MIRROR, as debootstrap takes them.
# shellcheck disable=SC2016 # what stands in single quotes is for the shell inside
set -euo pipefail
cd "$(dirname "$0")/.."

say() { printf 'fresh-debian: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

((EUID == 0)) || die 'run this as root'
command -v debootstrap >/dev/null || die 'debootstrap is missing (Debian: debootstrap)'
cases=("$@")
(($#)) || cases=(package root user)
for name in "${cases[@]}"; do
	[[ $name =~ ^(package|root|user)$ ]] || die 'usage: fresh-debian.sh [package|root|user]...'
done

scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
root=$scratch/root

# The new system learns how this one reaches the network, and nothing else.
network=()
for name in {http,https,no}_proxy {HTTP,HTTPS,NO}_PROXY; do
	[[ ! -v $name ]] || network+=("$name=${!name}")
done
for name in GOPROXY GOSUMDB; do
	value=${!name:-$(go env "$name" 2>/dev/null || true)}
	[[ -z $value ]] || network+=("$name=$value")
done

bootstrap() {
	local base=$scratch/base
	say 'making a minimal Debian'
	# shellcheck disable=SC2086 # MIRROR is one word or none
	unshare --mount debootstrap --variant=minbase "${SUITE:-bookworm}" "$base" ${MIRROR:-} >"$scratch/log" 2>&1 ||
		die "$(tail -n 20 "$scratch/log")"
	cp /etc/hosts /etc/resolv.conf "$base/etc"
	apt-config dump Acquire::http Acquire::https >"$base/etc/apt/apt.conf.d/90network"
	# The package ca-certificates takes these up when something installs it.
	[[ ! -d /usr/local/share/ca-certificates ]] || cp -rL /usr/local/share/ca-certificates "$base/usr/local/share"
}

# as USER SCRIPT runs in the user's home. Its mounts and processes are in namespaces that end with it, so none can outlive it.
as() {
	unshare --mount --ipc --pid --fork --kill-child bash -ec '
		mount --bind "$0" "$0"
		mount -t proc proc "$0/proc"
		mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
		mount -t tmpfs tmpfs "$0/dev/shm"
		chroot "$0" "$@"' \
		"$root" env -i "${network[@]}" PATH=/usr/sbin:/usr/bin:/sbin:/bin runuser -u "$1" -- bash -o pipefail -exc "cd; $2" </dev/null
}

# demo_in_empty_folder USER PROGRAM
demo_in_empty_folder() {
	as "$1" "cd \$(mktemp -d); $2 version; $2 demo; test -s oko-runs/*/report.html"
}

# readme USER HOME runs the README's first commands in a clone.
readme() {
	local commands
	git clone --quiet --no-hardlinks . "$root$2/oko"
	as root "chown -R $1: $2/oko"
	commands=$(awk '/^```sh$/ { inside = 1; next } inside && /^```/ { exit } inside' "$root$2/oko/README.md")
	as "$1" "cd oko; $commands"
	as "$1" 'test -s oko/oko-runs/*/report.html'
}

case_package() {
	cp dist/oko_*_"$(dpkg --print-architecture)".deb "$root/tmp/oko.deb"
	as root 'apt-get update; apt-get install -y --no-install-recommends /tmp/oko.deb; test -z "$(dpkg --verify oko)"; useradd -m tester'
	demo_in_empty_folder tester oko
	as root 'apt-get purge -y oko; test ! -e /usr/bin/oko; test ! -e /usr/share/doc/oko'
}

case_root() {
	as root 'test -z "$(command -v sudo)"'
	readme root /root
}

case_user() {
	as root 'apt-get install -y sudo; useradd -m tester; echo "tester ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/tester'
	readme tester /home/tester
	# With Git, the binary must know its commit. Without the clone, it cannot lean on a file there.
	as root 'apt-get install -y --no-install-recommends git'
	as tester 'cd oko; PATH=$PWD/.cache/go/bin:$PATH go install ./cmd/oko; ~/go/bin/oko version | grep "$(git rev-parse HEAD)"; cd; rm -rf oko'
	demo_in_empty_folder tester /home/tester/go/bin/oko
}

bootstrap
for name in "${cases[@]}"; do
	say "trying the case $name"
	cp -a "$scratch/base" "$root"
	"case_$name"
	rm -rf --one-file-system "$root"
	say "the case $name passed"
done
