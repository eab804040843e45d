#!/usr/bin/env bash
# Usage: two_machines.sh COMMAND...
#
# Runs a command in a new network namespace, whose interface `cable` leads to that of a second one.
# $OTHER_MACHINE is the path of the second, and the addresses are 192.0.2.1 and 192.0.2.2. Nothing
# outside can be reached from either. It needs unshare, nsenter and ip.
set -euo pipefail
if [[ -z "${OTHER_MACHINE+set}" ]]; then
  OTHER_MACHINE='' exec unshare --map-root-user --net "$0" "$@"
fi
PATH="$PATH:/usr/sbin:/sbin"

unshare --net sleep infinity &
other=$!
trap 'kill "$other"' EXIT
OTHER_MACHINE="/proc/$other/ns/net"
while [[ "$OTHER_MACHINE" -ef /proc/self/ns/net ]]; do sleep 0.01; done

ip link add cable type veth peer name cable netns "$other"
number=0
for machine in "/proc/$$/ns/net" "$OTHER_MACHINE"; do
  number=$((number + 1))
  # An IPv6 address could not be bound for the first seconds.
  nsenter --net="$machine" ip -batch - <<END
link set cable addrgenmode none
address add 192.0.2.$number/24 dev cable
link set cable up
link set lo up
END
done
for machine in "/proc/$$/ns/net" "$OTHER_MACHINE"; do
  until [[ "$(nsenter --net="$machine" ip link show cable)" == *"state UP"* ]]; do sleep 0.05; done
done
"$@"
