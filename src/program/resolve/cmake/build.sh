# Configures and builds the CMake project in the current folder. The first argument is the program
# to run, which may be empty, and the others are options for CMake. Only errors are printed.
program=$1
shift
tools=$PWD/${0%/*}
rm -rf build/CMakeCache.txt build/CMakeFiles
cmake -S . -B build -G "Unix Makefiles" -Wno-dev -Wno-deprecated --no-warn-unused-cli \
    -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON -DFETCHCONTENT_FULLY_DISCONNECTED=ON \
    -DFETCHCONTENT_SOURCE_DIR_GOOGLETEST="$tools/GOOGLETEST" \
    -DFETCHCONTENT_SOURCE_DIR_CATCH2="$tools/CATCH2" "$@" > /dev/null || exit

# If a target has the program's name, only that target is built, since others may run the tests.
target=all
if cmake --build build --target help | grep -xF -- "... ${program##*/}" > /dev/null; then
    target=${program##*/}
fi
cmake --build build --target "$target" -- -k > /dev/null || exit

find build -name CMakeFiles -prune -exec rm -rf {} +
rm -f build/CMakeCache.txt build/Makefile build/*.cmake
if [ -n "$program" ] && [ ! -e "$program" ] && [ -f "build/$program" ]; then
    mkdir -p "$(dirname "$program")"
    ln -s "$PWD/build/$program" "$program"
fi
