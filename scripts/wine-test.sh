#!/usr/bin/env bash
# Runs the Windows tests under Wine, on an X server and in a prefix of their own. It installs nothing.
# With an argument, it runs only the tests whose names match it. See docs/windows.md.
set -euo pipefail
cd "$(dirname "$0")/.."

pattern=${1:-.}
# The packages that have Windows code, or that rely on how Windows locks and replaces files.
packages=(desktop internal/onec internal/report)

for need in wine:'wine wine64' x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 Xvfb:xvfb setxkbmap:x11-xkb-utils tesseract:tesseract-ocr-rus; do
	command -v "${need%%:*}" >/dev/null || { echo "wine-test: ${need%%:*} is missing (Debian: ${need#*:})" >&2; exit 1; }
done

scratch=$(mktemp -d)
programs="$scratch/Мои программы"
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=d' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
xvfb=
finish() {
	wineserver --kill 2>/dev/null && wineserver --wait || true # the server of this prefix only
	[[ -z $xvfb ]] || kill "$xvfb" || true
	wait
	rm -rf "$scratch"
}
trap finish EXIT

# The cookie is a wildcard entry of an X authority file.
start_display() {
	export XAUTHORITY=$scratch/Xauthority
	{ printf '\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10'; head -c 16 /dev/urandom; } >"$XAUTHORITY"
	local number=$((1000 + RANDOM))
	while [[ -e /tmp/.X11-unix/X$number ]]; do number=$((number + 1)); done
	mkfifo "$scratch/ready"
	Xvfb ":$number" -displayfd 3 -auth "$XAUTHORITY" -nolisten tcp -noreset -screen 0 1280x768x24 -dpi 96 3>"$scratch/ready" &
	xvfb=$!
	read -r number <"$scratch/ready"
	export DISPLAY=:$number
}

make_prefix() {
	mkdir "$WINEPREFIX"
	# A server that stays saves each test the start of Wine's services.
	wineserver --persistent
	wineboot --init >"$scratch/wineboot.log" 2>&1 || { cat "$scratch/wineboot.log" >&2; return 1; }
	# There is no window manager, so Wine is to draw title bars and order windows itself, as Windows does.
	wine reg add 'HKCU\Software\Wine\X11 Driver' /v Managed /d N /f >/dev/null 2>&1
	x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
		internal/win32/testdata/bcryptprimitives.c -ladvapi32
}

# build leaves a test binary for each package, and oko.exe, each with the remedy for os.RemoveAll.
build() {
	local package name files=()
	for package in "${packages[@]}"; do
		name=${package##*/}
		sed "s/^package main/package $name/" internal/win32/testdata/removeall.go >"$scratch/$name.go"
		files+=("\"$package/wine_test.go\": \"$scratch/$name.go\",")
	done
	echo "{\"Replace\": {${files[*]} \"cmd/oko/wine.go\": \"internal/win32/testdata/removeall.go\"}}" >"$scratch/overlay.json"
	local flags=(-overlay "$scratch/overlay.json" '-ldflags=-s -checklinkname=0' -o "$programs/")
	GOOS=windows CGO_ENABLED=0 go build "${flags[@]}" ./cmd/oko ./internal/win32/testdata/tesseract
	GOOS=windows CGO_ENABLED=0 go test -c -vet=off "${flags[@]}" "${packages[@]/#/./}"
}

# run_tests PACKAGE PATTERN [NOTE]. The output goes to a file, since Wine's helpers would keep a pipe open.
run_tests() {
	local status=0
	(cd "$1" && timeout 6m wine "$programs/${1##*/}.test.exe" -test.timeout 5m -test.run "$2" >"$scratch/log" 2>&1 </dev/null) || status=$?
	echo "wine-test: $1${3:+ $3}: $(<"$scratch/log")"
	return "$status"
}

start_display
make_prefix &
prefix=$!
build
wait "$prefix"

# The Windows tests mostly wait, so the Linux side is compiled meanwhile.
{ go test -c -vet=off -o "$scratch/driver" ./cmd/oko && CGO_ENABLED=0 go build -o /dev/null ./cmd/oko; } &
driver=$!

# One at a time: there is one real keyboard.
status=0
for package in "${packages[@]}"; do
	run_tests "$package" "$pattern" || status=1
done
wait "$driver"
echo 'wine-test: oko.exe'
(cd cmd/oko && OKO_WINE_PROGRAMS=$programs "$scratch/driver" -test.timeout 10m -test.run "^TestWine/$pattern") || status=1
if [[ $# == 0 ]]; then
	setxkbmap -layout ru
	run_tests desktop KeysArrive 'with the Russian layout' || status=1
fi
exit "$status"
