#!/usr/bin/env bash
# Builds the archives, the Debian packages and their checksums into dist/. See docs/install.md.
# One commit and one set of tools give the same bytes: every date is the commit's, and every list is sorted.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
export SOURCE_DATE_EPOCH CGO_ENABLED=0 LC_ALL=C TZ=UTC

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/dist
common=$scratch/common

say() { printf 'dist: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

# build OS ARCH leaves the program in a folder of that name.
build() {
	say "building for $1/$2"
	GOOS=$1 GOARCH=$2 go build -trimpath -buildvcs=true -ldflags=-s -o "$scratch/$1_$2/" ./cmd/oko
}

# licences prints the terms of Go and of each module in the binaries, which ask to travel with them.
licences() {
	local os module folder
	{
		echo "Go $(go env GOROOT)"
		for os in linux windows; do
			GOOS=$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/oko
		done | sort -u
	} | while read -r module folder; do
		printf '\n======== %s\n\n' "$module"
		find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -name 'NOTICE*' \) -print0 | sort -z | xargs -0 -r cat | grep '' ||
			die "$module has no licence file in $folder"
	done
}

# settle FOLDER takes the builder's clock and umask out of a tree.
settle() {
	chmod -R u+w,go-w,a+rX "$1"
	find "$1" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
}

# archive OS ARCH
archive() {
	local name=oko_${release}_$1_$2
	local tree=$scratch/$name
	cp -r "$common" "$tree"
	cp "$scratch/$1_$2"/* "$tree"
	if [[ $1 == windows ]]; then
		install -D -m 644 -t "$tree/scripts" scripts/setup-windows.ps1
		install -D -m 644 -t "$tree/completions" "$scratch/completions/oko.ps1"
		settle "$tree"
		(cd "$scratch" && find "$name" | sort | zip -q -X -@ "$out/$name.zip")
	else
		install -D -m 644 -t "$tree/completions" "$scratch"/completions/{oko.bash,_oko,oko.fish}
		cp packaging/depends "$tree/depends.txt"
		settle "$tree"
		tar -C "$scratch" --sort=name --owner=0 --group=0 --numeric-owner -c "$name" | gzip -n >"$out/$name.tar.gz"
	fi
}

# deb ARCH. The revision is the commit's time, so that apt takes a later build of one release for an upgrade.
deb() {
	local tree=$scratch/deb_$1 version
	local share=$tree/usr/share
	version=$release-$(date -d "@$SOURCE_DATE_EPOCH" +%Y%m%d%H%M%S)
	install -D -t "$tree/usr/bin" "$scratch/linux_$1/oko"
	install -D -m 644 "$scratch/completions/oko.bash" "$share/bash-completion/completions/oko"
	install -D -m 644 -t "$share/zsh/vendor-completions" "$scratch/completions/_oko"
	install -D -m 644 -t "$share/fish/vendor_completions.d" "$scratch/completions/oko.fish"
	mkdir "$share/doc" "$tree/DEBIAN"
	cp -r "$common" "$share/doc/oko"
	cat "$common"/{LICENSE,THIRD-PARTY-LICENSES} >"$share/doc/oko/copyright"
	(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
	sed -e "s/@VERSION@/$version/" -e "s/@ARCH@/$1/" -e "s/@DEPENDS@/$(paste -s -d , packaging/depends | sed 's/,/, /g')/" \
		-e "s/@SIZE@/$(find "$tree/usr" -type f -exec cat {} + | wc -c | numfmt --to-unit=1024)/" packaging/control >"$tree/DEBIAN/control"
	settle "$tree"
	dpkg-deb --root-owner-group -Zgzip --build "$tree" "$out/oko_${version}_$1.deb" >/dev/null
}

build linux amd64
build linux arm64
build windows amd64
oko=$scratch/linux_$(go env GOHOSTARCH)/oko

read -r _ version < <("$oko" version)
release=${version%%+*}
[[ $version != *.modified ]] || say "the checkout differs from its commit, so this is $version"
for tag in $(git tag --points-at HEAD --list 'v[0-9]*'); do
	[[ $tag == "v$release" ]] || die "the commit is tagged $tag, but internal/about says $release"
done

mkdir "$out" "$common" "$scratch/completions"
for script in bash:oko.bash zsh:_oko fish:oko.fish powershell:oko.ps1; do
	"$oko" completion "${script%:*}" >"$scratch/completions/${script#*:}"
done
git ls-files -z 'README*.md' LICENSE docs schema skills | xargs -0 cp --parents -t "$common"
licences >"$common/THIRD-PARTY-LICENSES"

for arch in amd64 arm64; do
	archive linux "$arch"
	deb "$arch"
done
archive windows amd64
(cd "$out" && sha256sum oko_* >SHA256SUMS)

rm -rf dist
mv "$out" dist
cat dist/SHA256SUMS
