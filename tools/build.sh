# shellcheck shell=bash
# Builds the programs into .build/DIGEST, which never changes afterwards: a running stack is safe from later
# builds. Maven works on a copy of the sources, so it never meets an editor's or a test run's build.

builds=$root/.build
programs=(cli web workers e2e/bench)

# Prints each module's folder, relative to the checkout.
modules() {
  find . -maxdepth 3 \( -name '.?*' -o -name target -o -name src \) -prune -o -name pom.xml -printf '%h\n'
}

# Changes with anything that goes into a build.
source_digest() (
  cd "$root" || exit
  {
    echo "$root $JAVA_HOME"
    cat "$JAVA_HOME/release" tools/build.sh
    while read -r module; do
      printf '%s\0' "$module/pom.xml"
      [[ ! -d $module/src/main ]] || find "$module/src/main" -type f -print0
    done < <(modules) | LC_ALL=C sort -z | xargs -0 sha256sum
  } | sha256sum | cut -c 1-16
)

# A module that has changed starts afresh, so that a deleted file cannot linger in its jar.
copy_sources() (
  cd "$root" || exit
  mkdir -p "$builds/work"
  cp -R .mvn "$builds/work/"
  while read -r module; do
    copy=$builds/work/$module
    if ! cmp -s "$module/pom.xml" "$copy/pom.xml" ||
      { [[ -d $module/src/main ]] && ! diff -rq "$module/src/main" "$copy/src/main" >/dev/null 2>&1; }; then
      rm -rf "$copy/src" "$copy/target"
      mkdir -p "$copy/src"
      cp "$module/pom.xml" "$copy/"
      [[ ! -d $module/src/main ]] || cp -R "$module/src/main" "$copy/src/"
    fi
  done < <(modules)
)

# Writes PROGRAM.classpath, with our own jars copied into the build.
collect() {
  local jar jars classpath=()
  IFS=: read -ra jars <<<"$(<"$builds/work/$1/target/classpath")"
  for jar in "$builds/work/$1"/target/bifocal-*.jar "${jars[@]}"; do
    if [[ $jar == "$builds"/* ]]; then
      cp "$jar" "$build/"
      jar=$build/${jar##*/}
    fi
    classpath+=("$jar")
  done
  (IFS=: && printf '%s' "${classpath[*]}") >"$build/${1##*/}.classpath"
}

# Sets `options`: those of the JVM that runs the command line.
cli_options() {
  options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xlog:disable --enable-native-access=ALL-UNNAMED
    "-Dbifocal.root=$root" "-Dbifocal.build=$build" -cp "$(<"$build/cli.classpath")")
}

# Keeps the builds that some process still runs from.
remove_old_builds() {
  local old
  for old in "$builds"/????????????????/; do
    if [[ ${old%/} != "$build" ]] && ! grep -qsFf <(echo "$old") /proc/[0-9]*/cmdline; then
      rm -rf "$old"
    fi
  done
}

make_build() {
  local program log=$builds/build.log
  need_space "$builds" 500 "the build"
  if [[ -e $builds/latest ]]; then
    echo "Building Bifocal, since its sources have changed..." >&2
  else
    echo "Building Bifocal (the first time may take a few minutes)..." >&2
  fi
  copy_sources
  if ! (cd "$builds/work" && maven --quiet --threads 1C --also-make --projects "$(IFS=, && echo "${programs[*]}")" \
    -DskipTests -DincludeScope=runtime -Dmdep.outputFile=target/classpath package dependency:build-classpath) \
    >"$log" 2>&1 </dev/null; then
    grep -m 8 -E 'ERROR|^bifocal:' "$log" >&2 || true
    fail "the build failed. The whole log is $log"
  fi
  rm -rf "$build"
  mkdir "$build"
  for program in "${programs[@]}"; do
    collect "$program"
  done
  # The JVM saves the classes that a rehearsal loads. Without them the command line only starts more slowly.
  cli_options
  "$JAVA_HOME/bin/java" "-XX:AOTCacheOutput=$build/cli.aot" "${options[@]}" io.bifocal.cli.Rehearsal >/dev/null 2>>"$log" || true
  touch "$build/complete"
  ln -sfn "${build##*/}" "$builds/latest"
  remove_old_builds
}

# A build also needs its libraries, which are gone if ~/.m2 was emptied.
is_built() {
  local program jars
  [[ -e $build/complete ]] || return
  for program in "${programs[@]}"; do
    IFS=: read -ra jars <<<"$(<"$build/${program##*/}.classpath")"
    ls "${jars[@]}" >/dev/null 2>&1 || return
  done
}

# Sets `build` to the folder that holds a build of the sources as they are now.
ensure_build() {
  build=$builds/$(source_digest)
  is_built && return
  [[ $root != *:* ]] || fail "Java cannot run from a path with a colon. Move $root."
  need flock util-linux
  mkdir -p "$builds" 2>/dev/null || fail "cannot write to $root, where the build goes."
  {
    flock 9
    is_built || make_build
  } 9>"$builds/lock"
}
