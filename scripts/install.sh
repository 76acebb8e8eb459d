#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu: `run` is what Oko needs, `test` the programs that its tests drive,
# `tools` Go and the linter, `eval` and `bench` the programs of those measurements, and `dist` what packs a release.
# Packages go through apt. Go and the linter go into .cache/, where the Makefile looks first.
set -euo pipefail
cd "$(dirname "$0")/.."

go_version=1.26.8
declare -A go_sha256=(
	[amd64]=30c2b1bf7dcc88d3eb0a1364e47ddd9128edb3110a30e8a0ef61cd5856b31de7
	[arm64]=02b36b6787b3ac767668f630e2998df45a3b1f9ffee08d1bf3ef6487cd658d99
)
lint_version=2.12.2
midscene_version=1.5.6
mapfile -t run_packages <packaging/depends
# The race detector needs a C compiler; the rest are the real programs that the tests drive.
test_packages=(gcc libc6-dev mousepad zenity x11-utils xdotool adwaita-icon-theme librsvg2-common)
wine_packages=(wine wine64 fonts-wine gcc-mingw-w64-x86-64-win32)

say() { printf 'install: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

packages() {
	command -v dpkg-query >/dev/null || die "this is not Debian or Ubuntu; install the equivalents of $* and run: go build ./cmd/oko"
	local missing=() sudo=() package
	for package in "$@"; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	((EUID == 0)) || sudo=(sudo)
	say "installing ${missing[*]}"
	"${sudo[@]}" apt-get update -qq
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		-o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# A Go that can load the module is new enough, or has fetched a toolchain that is.
toolchain() {
	go list -m >/dev/null 2>&1 && return
	packages ca-certificates curl unzip
	local arch name proxy=${GOPROXY:-}
	arch=$(dpkg --print-architecture)
	[[ -v go_sha256[$arch] ]] || die "install Go $go_version or later for $arch, and run this again"
	name=v0.0.1-go$go_version.linux-$arch
	say "installing Go $go_version into .cache/go"
	rm -rf .cache/go .cache/download
	mkdir -p .cache/download
	proxy=${proxy%%[,|]*}
	[[ $proxy == *://* ]] || proxy=https://proxy.golang.org
	curl -fsSL "${proxy%/}/golang.org/toolchain/@v/$name.zip" -o .cache/download/go.zip
	sha256sum --check --quiet <<<"${go_sha256[$arch]}  .cache/download/go.zip"
	unzip -q .cache/download/go.zip -d .cache/download
	mv ".cache/download/golang.org/toolchain@$name" .cache/go
	rm -rf .cache/download
	# A module's archive cannot hold a go.mod below its root, so the standard library's travel under another name.
	find .cache/go -name _go.mod -execdir cp _go.mod go.mod \;
	hash -r
}

linter() {
	[[ -e .cache/lint/$lint_version ]] && return
	rm -rf .cache/lint
	say "installing golangci-lint $lint_version into .cache/lint"
	if command -v micromamba >/dev/null; then
		# conda-forge's build saves the minutes that compiling it takes.
		micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$PWD/.cache/lint" "golangci-lint=$lint_version" >&2
	else
		GOBIN=$PWD/.cache/lint/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
	fi
	touch ".cache/lint/$lint_version"
}

export PATH=$PWD/.cache/go/bin:$PWD/.cache/lint/bin:$PATH
case ${1:-} in
run)
	packages "${run_packages[@]}"
	toolchain
	;;
test)
	# Ubuntu has Chromium only as a snap. Without it the tests of pages skip.
	! grep -qs '^ID=debian' /etc/os-release || test_packages+=(chromium)
	packages "${run_packages[@]}" "${test_packages[@]}" "${wine_packages[@]}"
	;;
tools)
	toolchain
	linter
	;;
eval)
	packages "${run_packages[@]}" mousepad zenity adwaita-icon-theme librsvg2-common gnucash locales
	if [[ $(locale -a) != *ru_RU.utf8* ]]; then
		sudo=()
		((EUID == 0)) || sudo=(sudo)
		"${sudo[@]}" localedef -i ru_RU -f UTF-8 ru_RU.UTF-8
	fi
	toolchain
	;;
bench)
	# Midscene captures with ImageMagick and xrandr, and types through the clipboard.
	packages "${run_packages[@]}" "${test_packages[@]}" python3-gi gir1.2-gtk-3.0 imagemagick x11-xserver-utils xsel
	command -v npm >/dev/null || packages nodejs npm
	[[ -d .cache/midscene/node_modules/@midscene/computer ]] ||
		npm install --silent --ignore-scripts --prefix .cache/midscene "@midscene/computer@$midscene_version"
	toolchain
	;;
dist)
	packages git zip
	toolchain
	;;
*) die 'usage: install.sh run|test|tools|eval|bench|dist' ;;
esac
