# NOT RUN: this script has never been tried. Scripts/build-for-kitware starts it in Kitware's image.
set -eo pipefail

if grep -qs 'release 7' /etc/centos-release; then
  # The image for 5.13. Its GCC 7 lacks <filesystem>, and its packages have moved to the archive.
  sed -i -E 's/^mirrorlist/#&/; s|^# ?(baseurl=http://)mirror|\1vault|' /etc/yum.repos.d/CentOS-*.repo
  yum install -y devtoolset-10-gcc-c++
  source /opt/rh/devtoolset-10/enable
else
  source /opt/rh/gcc-toolset-10/enable
fi

# ParaView's CMake files name the folder that it was built in.
superbuild=/builds/gitlab-kitware-sciviz-ci
if [[ ! -e $superbuild ]]; then
  mkdir -p /builds
  ln -s /paraview/gitlab-kitware-sciviz-ci $superbuild
fi

# Arguments: a source folder, then options for CMake.
install_from() {
  local folder
  folder=$(mktemp -d)
  cmake -S "$1" -B "$folder" -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DCMAKE_INSTALL_PREFIX=/tmp/prefix -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_PREFIX_PATH="/tmp/prefix;$superbuild/build/install" "${@:2}"
  cmake --build "$folder" --parallel "$(nproc)" --target install
}

curl -fsSL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz | tar xz -C /tmp
curl -fsSL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz | tar xz -C /tmp
install_from /tmp/eigen-3.4.0 -DBUILD_TESTING=OFF
# Static, so that the plugin's folder needs nothing beside it.
install_from /tmp/highway-1.2.0 -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
  -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF
install_from /source
cp -r /tmp/prefix/lib/ParticleMechanics /output
chown -R --reference=/output /output
