# Sourced by the scripts that build Debian's source packages, which are kept in $SOURCES.
sources=${SOURCES:-${XDG_CACHE_HOME:-$HOME/.cache}/ir-corpus-sources}

# Unpacks a Debian source package and enters it. The system's own apt lists stay untouched.
unpack() {
  local package=$1 folder=$sources/$1
  local apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$sources/.apt"
    -o "Dir::State::Lists=$sources/.lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
    -o APT::Sandbox::User="$(id -un)")
  if [[ ! -d $folder/src ]]; then
    if [[ ! -e $sources/.lists/updated ]]; then
      mkdir -p "$sources/.apt" "$sources/.lists/partial"
      eval "$(apt-config shell parts Dir::Etc::sourceparts/d)"
      sed 's/^Types: deb$/Types: deb-src/' "$parts/debian.sources" >"$sources/.apt/src.sources"
      "${apt[@]}" update && touch "$sources/.lists/updated"
    fi
    mkdir -p "$folder/partial"
    (cd "$folder" && "${apt[@]}" source --download-only "$package" >/dev/null)
    tar -xf "$folder"/*.orig.tar.?z -C "$folder/partial" --strip-components=1
    mv "$folder/partial" "$folder/src"
  fi
  cd "$folder/src"
}
