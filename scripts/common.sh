# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this
# What the scripts share: the Debian 12 packages, installing them, and building.

build_packages=(
    gcc g++ libc6-dev meson ninja-build pkgconf xxd python3-glad fonts-dejavu-core
    libassimp-dev libcglm-dev libegl-dev libglfw3-dev libglib2.0-dev libjansson-dev libpng-dev
    libstb-dev libtiff-dev libxxhash-dev libzip-dev zlib1g-dev
    libdraco-dev libmeshoptimizer-dev libproj-dev libwebp-dev
    libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0
)
test_packages=(libcmocka-dev libgmp-dev libx11-dev assimp-testmodels freedoom xvfb xdotool x11-xkb-utils
    glslang-tools librsvg2-bin dsda-doom chocolate-doom quakespasm fteqcc)
game_packages=(openarena-data openarena-081-maps openarena-081-textures)
lint_packages=(clang clang-format clang-tidy libclang-rt-dev libomp-dev git shellcheck
    abigail-tools)
cross_packages=(gcc-mingw-w64-x86-64-posix wine wine64 emscripten nodejs)
fuzz_packages=(clang libclang-rt-dev libomp-dev)
bench_packages=(f3d libgl2ps-dev zdbsp)
picture_packages=(imagemagick xvfb xauth xdotool)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
    printf '%s\n' "$*" >&2
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian, so nothing is installed. Debian's names for what is needed: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Packages are missing, and there is no sudo. As root, run:"
            say "  apt-get update && apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "Installing: ${missing[*]}"
    # One broken source of other software need not stop the installation.
    "${as_root[@]}" apt-get -qq update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [MESON OPTIONS]: does nothing if the folder was last set up with these options.
configure() {
    local folder=$1 again=()
    shift
    if [[ -f $folder/build.ninja ]]; then
        if [[ -f $folder/options && $(<"$folder/options") == "$*" ]]; then
            return
        fi
        again=(--reconfigure)
    fi
    meson setup "${again[@]}" "$@" "$folder" "$root" >&2 && echo "$*" >"$folder/options"
}

# Needs none of the test packages.
build_program() {
    if [[ ! -f $root/build/build.ninja ]]; then
        configure "$root/build"
    fi
    ninja -C "$root/build" cleave cleave-zdbsp >&2
}
