# shellcheck shell=bash
# Finds JDK 25 and Maven on the machine, or else takes them from conda-forge.

conda_java() {
  "$root/tools/install" "$root/tools/java.yml" "JDK 25 and Maven"
}

# Sets JAVA_HOME.
find_jdk() {
  local jdk on_path
  on_path=$(realpath -q "$(type -P javac)" || true)
  for jdk in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* ~/.sdkman/candidates/java/* ~/.jdks/*; do
    if [[ -x $jdk/bin/javac ]] && grep -qsE '^JAVA_VERSION="25[."]' "$jdk/release"; then
      export JAVA_HOME=$jdk
      return
    fi
  done
  jdk=$(conda_java)
  export JAVA_HOME=$jdk/lib/jvm
}

# Runs the Maven on PATH if it is 3.8 or a later 3.x.
maven() {
  local mvn=mvn store trust=()
  if [[ ! $(mvn --batch-mode --version 2>/dev/null) =~ Apache\ Maven\ 3\.([89]|[1-9][0-9]) ]]; then
    mvn=$(conda_java)/bin/mvn || return
  fi
  # Conda's JDK has its own trust store, which lacks the certificate of a company's proxy.
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    if [[ $JAVA_HOME == "$cache"/* && -r $store ]]; then
      trust=("-Djavax.net.ssl.trustStore=$store")
    fi
  done
  MAVEN_OPTS="${trust[*]} ${MAVEN_OPTS:-}" "$mvn" --batch-mode --no-transfer-progress "$@"
}
