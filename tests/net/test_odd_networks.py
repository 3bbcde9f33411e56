"""Networks that lose packets, have no DHCP, or change under a table."""

import subprocess

import pytest

from tests.net.lab import NFT, eventually, tables_seen

pytestmark = pytest.mark.long


def addresses_seen(on, looker):
    return [table["address"] for table in eventually(lambda: tables_seen(on, looker))]


def offered(listening):
    return [(each["address"], each["kind"]) for each in listening["addresses"]]


#: Drops the next mDNS packet from the host, and no other.
LOSE_ONE_ANSWER = """
flush ruleset
table ip lossy {
    chain input {
        type filter hook input priority 0;
        ip saddr 10.0.0.1 udp sport 5353 numgen inc mod 100000 == 0 drop
    }
}
"""


@pytest.mark.skipif(NFT is None, reason="needs nftables")
def test_one_lost_answer_hides_no_table(lab, on):
    on(lab.machine("10.0.0.1/24"), "host")
    looker = lab.machine("10.0.0.2/24")
    addresses_seen(on, looker)  # from now on the host speaks only when it is asked

    def search_with_a_loss():
        subprocess.run(
            [*looker.prefix, NFT, "-f", "-"], input=LOSE_ONE_ANSWER, text=True, check=True
        )
        return tables_seen(on, looker)

    # A search that is too short misses the answer, and leaves it for the next one to find.
    eventually(lambda: search_with_a_loss() and search_with_a_loss())


def test_a_direct_cable_is_a_network(lab, on):
    host = on(lab.machine("169.254.7.1/16"), "host")
    assert offered(host.event("listening")) == [("169.254.7.1", "this network")]
    assert addresses_seen(on, lab.machine("169.254.8.2/16")) == ["169.254.7.1:21052"]


def test_the_lobby_follows_the_hosts_address(lab, on):
    machine = lab.machine("10.0.0.1/24")
    machine.ip("link set eth0 down")
    host = on(machine, "host")
    assert offered(host.event("listening")) == [("127.0.0.1", "this machine only")]
    machine.ip("link set eth0 up")
    assert offered(host.event("listening", 2)) == [("10.0.0.1", "this network")]
    machine.ip("address add 192.168.5.7/24 dev eth0", "address delete 10.0.0.1/24 dev eth0")
    host.event("listening", addresses=[{"address": "192.168.5.7", "kind": "this network"}])


@pytest.mark.parametrize(
    ("own", "other", "address"),
    [
        ("10.0.0.1/24", "10.0.0.2/24", "10.0.0.1:21052"),
        ("fd00::1/64", "fd00::2/64", "[fd00::1]:21052"),
    ],
)
def test_a_replugged_adapter_is_announced_again(lab, on, own, other, address):
    machine, looker = lab.machine(own), lab.machine(other)
    on(machine, "host")
    assert addresses_seen(on, looker) == [address]
    lab.replug(machine, own)
    assert addresses_seen(on, looker) == [address]


@pytest.mark.parametrize("state", ["down", "up"])
def test_ipv4_on_another_adapter_does_not_hide_an_ipv6_lan(lab, on, state):
    machine = lab.machine("fd00::1/64", "172.17.0.1/16")
    looker = lab.machine("fd00::2/64", None, "172.18.0.1/16")
    machine.ip(f"link set eth1 {state}")
    looker.ip(f"link set eth2 {state}")
    on(machine, "host")
    assert addresses_seen(on, looker) == ["[fd00::1]:21052"]
