#!/usr/bin/env bash
# Serves a small vision model on this computer with conda-forge's llama.cpp, until interrupted.
# Settings: MODEL (a Hugging Face repository) and PORT. Arguments go to llama-server.
# See docs/local-model.md.
set -euo pipefail

model=${MODEL:-HuggingFaceTB/SmolVLM-500M-Instruct}
port=${PORT:-8080}
root=${XDG_CACHE_HOME:-$HOME/.cache}/oko/model

server_packages=('llama.cpp=9222=cpu*')
# The server's package has no conversion script. This older one has, and matches conda-forge's gguf.
converter_packages=('llama.cpp=5649=cpu*' gguf=0.17.1 python=3.12 pytorch-cpu 'transformers=4.*' sentencepiece)

say() { printf 'model: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

# create_env PREFIX PACKAGE...: the downloads go to the scratch folder, and so are not kept.
create_env() {
	command -v micromamba >/dev/null ||
		die 'micromamba is not on PATH. Install it ("brew install micromamba", "conda install -c conda-forge micromamba",' \
			'or unpack bin/micromamba from the conda-forge package of that name) and run this again.'
	MAMBA_ROOT_PREFIX=$scratch/mamba CONDA_PKGS_DIRS=$scratch/packages XDG_CACHE_HOME=$scratch MAMBA_REGISTER_ENVS=false \
		micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@" >&2
}

# An environment cannot be renamed into place, so a marker written last says that it is whole.
install_server() {
	local marker=$root/server/installed
	[[ -f $marker && $(<"$marker") == "${server_packages[*]}" ]] && return
	say 'installing llama.cpp from conda-forge'
	rm -rf "$root/server"
	create_env "$root/server" "${server_packages[@]}"
	echo "${server_packages[*]}" >"$marker"
}

# convert_model FOLDER: the folder appears only when both of its files are whole.
convert_model() {
	[[ -d $1 ]] && return
	local tools=$scratch/converter/bin
	say 'installing the converter from conda-forge (removed afterwards)'
	create_env "$scratch/converter" "${converter_packages[@]}"

	say "downloading $model from huggingface.co"
	HF_HOME=$scratch/hub "$tools/hf" download "$model" --quiet --local-dir "$scratch/source" \
		--include '*.safetensors' '*.json' '*.txt' '*.model' '*.jinja' >/dev/null &&
		compgen -G "$scratch/source/*.safetensors" >/dev/null ||
		die "could not download the safetensors weights of $model"

	say 'converting it to GGUF'
	mkdir "$scratch/gguf"
	local convert=("$tools/python" "$tools/convert_hf_to_gguf.py" "$scratch/source" --outtype q8_0)
	if ! {
		"${convert[@]}" --outfile "$scratch/gguf/model.gguf" &&
			"${convert[@]}" --outfile "$scratch/gguf/mmproj-model.gguf" --mmproj
	} >"$scratch/convert.log" 2>&1; then
		tail -n 5 "$scratch/convert.log" >&2
		die "could not convert $model as a vision model; set MODEL to a GGUF repository instead"
	fi
	mkdir -p "$(dirname "$1")"
	mv "$scratch/gguf" "$1"
}

[[ $model =~ ^[A-Za-z0-9][A-Za-z0-9._-]*/[A-Za-z0-9][A-Za-z0-9._-]*(:[A-Za-z0-9_]+)?$ ]] ||
	die "MODEL must be a Hugging Face repository, owner/name, not \"$model\""
[[ $port =~ ^[1-9][0-9]{0,4}$ ]] && ((port <= 65535)) ||
	die "PORT must be a number from 1 to 65535, not \"$port\""

mkdir -p "$root"
scratch=$(mktemp -d "$root/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

install_server
if [[ $model =~ [Gg][Gg][Uu][Ff] ]]; then
	say 'passing a GGUF repository straight to llama-server; this path is untested'
	export LLAMA_CACHE=$root/downloads
	weights=(-hf "$model")
else
	folder=$root/converted/$model
	convert_model "$folder"
	weights=(--model "$folder/model.gguf" --mmproj "$folder/mmproj-model.gguf")
fi
rm -rf "$scratch"

say 'starting the server; Ctrl+C stops it. In the terminal where you run oko:'
echo "export OPENAI_BASE_URL=http://127.0.0.1:$port/v1"
echo "export OPENAI_MODEL=$model"
# The address comes last, so that no argument can override it.
exec "$root/server/bin/llama-server" "${weights[@]}" --alias "$model" --ctx-size 8192 --parallel 1 "$@" \
	--host 127.0.0.1 --port "$port"
