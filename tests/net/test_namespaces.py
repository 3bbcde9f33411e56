"""Real processes in network namespaces, the only place where tests run real discovery."""

import ipaddress
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.net.namespaces import background_script, discovered_tables, wait_until
from tests.processes import AUTO, CASINO, ONE_DEAL, TIMEOUT

pytestmark = pytest.mark.ci

EVERYWHERE = {"CASINO_BIND": ""}
#: This is 224.0.0.251, as /proc/net/igmp writes it.
MDNS_GROUP = "FB0000E0"
TCP_ESTABLISHED = "01"


def proc_net(machine, table):
    return Path(f"/proc/{machine.pid}/net/{table}").read_text()


def connected_to(machine):
    """Return the IPv4 addresses to which this machine has an established TCP connection."""
    addresses = set()
    for table in ("tcp", "tcp6"):
        for row in proc_net(machine, table).splitlines():
            _, _, remote, state, *_ = row.split()
            if state == TCP_ESTABLISHED:
                # The last eight hex digits are the IPv4 address, even in an IPv4-mapped one.
                number = int(remote.split(":")[0][-8:], 16)
                addresses.add(str(ipaddress.ip_address(number.to_bytes(4, sys.byteorder))))
    return addresses


def play_to_end(person):
    answered = 0
    while person.until(lambda n=answered: len(person.all("turn")) > n):
        person.type(person.all("turn")[answered]["moves"][0])
        answered += 1


def assert_same_ending(processes):
    assert len({process.event("game_end")["head"] for process in processes}) == 1
    assert [process.status() for process in processes] == [0] * len(processes)


def test_four_machines_link_directly_and_keep_their_links_when_the_host_goes(network, casino_on):
    addresses = [f"10.0.0.{n}" for n in (1, 2, 3, 4)]
    machines = [network.machine(f"{address}/24") for address in addresses]
    host = casino_on(machines[0], "host", "--players", 4, *ONE_DEAL)
    assert host.event("listening")["addresses"] == [{"address": "10.0.0.1", "kind": "this network"}]
    joiners = [casino_on(machine, "join", "10.0.0.1", *AUTO) for machine in machines[1:]]
    host.event("seated")
    for machine, address in zip(machines, addresses, strict=True):
        wait_until(lambda m=machine, a=address: connected_to(m) == set(addresses) - {a})
    host.kill()
    for joiner, machine, address in zip(joiners, machines[1:], addresses[1:], strict=True):
        joiner.event("link", seat=0, up=False)
        assert connected_to(machine) >= set(addresses[1:]) - {address}


def test_joiners_that_reach_only_the_host_still_play(network, casino_on):
    host = casino_on(network.machine("10.0.0.1/24"), "host", "--players", 3, *ONE_DEAL)
    machines = [network.machine(f"10.0.0.{n}/24", isolated=True) for n in (2, 3)]
    host.event("listening")
    joiners = [casino_on(machine, "join", "10.0.0.1", *AUTO) for machine in machines]
    host.event("turn")
    assert [connected_to(machine) for machine in machines] == [{"10.0.0.1"}] * 2
    play_to_end(host)
    assert_same_ending([host, *joiners])


class Terminal:
    """Runs casino on a pseudo-terminal on one machine."""

    def __init__(self, machine, *words):
        self._keys, screen = os.openpty()
        self._process = subprocess.Popen(
            [*machine.prefix, *CASINO, *words],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env=os.environ | EVERYWHERE,
        )
        os.close(screen)
        os.set_blocking(self._keys, False)

    def read_until_prompt(self):
        shown = b""

        def asked():
            nonlocal shown
            try:
                shown += os.read(self._keys, 4096)
            except BlockingIOError:
                return False
            return shown.endswith(b"again): ")

        wait_until(asked)
        return shown.decode()

    def type(self, line):
        os.write(self._keys, line.encode() + b"\n")

    def close(self):
        self._process.kill()
        self._process.wait()
        os.close(self._keys)


def test_a_joiner_finds_a_table_with_no_address_typed(network, casino_on):
    joiner = Terminal(network.machine("10.0.0.2/24"), "join", "--name", "Ben", "--ui", "plain")
    try:
        assert "No open table was found" in joiner.read_until_prompt()
        host = casino_on(
            network.machine("10.0.0.1/24"), "host", "--name", "Ann", "--port", 0, "--players", 3
        )
        port = host.event("listening")["port"]
        listed = f"1. At 10.0.0.1:{port}, Ann's table (1 of 3 seated): classic"

        def search_finds_table():
            joiner.type("")
            return listed in joiner.read_until_prompt()

        wait_until(search_finds_table)
        joiner.type("2")
        assert "There is no table 2." in joiner.read_until_prompt()
        joiner.type("1")
        assert [player["name"] for player in host.event("lobby", 2)["players"]] == ["Ann", "Ben"]
    finally:
        joiner.close()


def test_a_resumed_game_finds_its_peers_at_new_addresses(network, casino_on):
    machines = [network.machine("10.0.0.1/24"), network.machine("10.0.0.2/24")]
    host = casino_on(machines[0], "host", "--players", 2, *ONE_DEAL)
    host.event("listening")
    joiner = casino_on(machines[1], "join", "10.0.0.1", *AUTO)
    host.event("turn")
    for process, machine, address in zip((host, joiner), machines, (7, 8), strict=True):
        process.kill()
        machine.readdress(f"192.168.5.{address}/24")
    assert_same_ending(
        [casino_on(machine, "resume", *AUTO, "--wait", TIMEOUT) for machine in machines]
    )


@pytest.mark.long
def test_casino_bind_limits_discovery_to_its_address(network, casino_on):
    both = network.machine("10.0.0.1/24", "10.0.1.1/24")
    searcher = network.machine("10.0.0.2/24", "10.0.1.2/24")
    casino_on(both, "host", bind="10.0.1.1").event("listening")
    tables = wait_until(lambda: discovered_tables(casino_on, searcher))
    assert [table["address"] for table in tables] == ["10.0.1.1:21052"]
    before, _, after = proc_net(both, "igmp").partition("eth1")
    assert MDNS_GROUP not in before
    assert MDNS_GROUP in after
    assert discovered_tables(casino_on, searcher, bind="10.0.0.2") == []


def test_bound_to_loopback_nothing_is_announced_or_browsed(network, casino_on):
    machine = network.machine("10.0.0.1/24")
    host = casino_on(machine, "host", "--players", 3, bind="127.0.0.1")
    # The joiner is given no bind address, but listens on the one from which it reached the host.
    casino_on(machine, "join", host.address).event("lobby")
    assert discovered_tables(casino_on, machine, bind="localhost") == []
    names, counts = (row.split() for row in proc_net(machine, "snmp").splitlines() if "Udp:" in row)
    assert counts[names.index("OutDatagrams")] == "0"
    assert MDNS_GROUP not in proc_net(machine, "igmp")


#: This announces each (address, changes to the TXT record) in its second argument.
ADVERTISER = """
import json, sys
from zeroconf import ServiceInfo, Zeroconf
kind, zeroconf = "_casino-p2p._tcp.local.", Zeroconf(interfaces=[sys.argv[1]])
for n, (host, change) in enumerate(json.loads(sys.argv[2])):
    txt = dict(v=1, link="0" * 64, name="Eve", rules="", seated=1, wanted=0, private=0) | change
    info = ServiceInfo(kind, f"x{n}.{kind}", 100 + n, properties=txt, parsed_addresses=[host])
    zeroconf.register_service(info, cooperating_responders=True)
print(flush=True)
sys.stdin.read()
"""


#: This takes the mDNS port, and does not share it.
PORT_HOLDER = """
import socket, sys
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("", 5353))
print(flush=True)
sys.stdin.read()
"""
#: This answers each question with the one record that was asked for, as RFC 6763 allows.
MINIMAL_RESPONDER = """
import socket, sys, threading
from zeroconf import DNSIncoming, DNSOutgoing, ServiceInfo
kind, group = "_casino-p2p._tcp.local.", ("224.0.0.251", 5353)
txt = dict(v=1, link="0" * 64, name="Tess", rules="", seated=1, wanted=0, private=0)
where = dict(port=99, server="t.local.", parsed_addresses=["10.0.0.1"])
info = ServiceInfo(kind, f"t.{kind}", properties=txt, **where)
records = [info.dns_pointer(), info.dns_service(), info.dns_text(), *info.dns_addresses()]
udp, here = socket.socket(type=socket.SOCK_DGRAM), socket.inet_aton("10.0.0.1")
udp.bind(group)
udp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(group[0]) + here)
udp.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, here)
def answer():
    while True:
        for asked in DNSIncoming(udp.recv(9000)).questions:
            for record in (r for r in records if (r.name, r.type) == (asked.name, asked.type)):
                out = DNSOutgoing(0x8400)  # The flags mark an authoritative response.
                out.add_answer_at_time(record, 0)
                udp.sendto(out.packets()[0], group)
threading.Thread(target=answer, daemon=True).start()
print(flush=True)
sys.stdin.read()
"""


@pytest.mark.long
def test_a_table_is_found_if_its_responder_sends_only_what_is_asked_for(network, casino_on):
    with background_script(network.machine("10.0.0.1/24"), MINIMAL_RESPONDER):
        searcher = network.machine("10.0.0.2/24")
        assert [t["name"] for t in wait_until(lambda: discovered_tables(casino_on, searcher))] == [
            "Tess"
        ]


@pytest.mark.long
def test_tables_are_found_while_another_program_keeps_the_mdns_port(network, casino_on):
    casino_on(network.machine("10.0.0.1/24"), "host", "--name", "Ann").event("listening")
    searcher = network.machine("10.0.0.2/24")
    with background_script(searcher, PORT_HOLDER):
        assert [t["name"] for t in wait_until(lambda: discovered_tables(casino_on, searcher))] == [
            "Ann"
        ]


@pytest.mark.long
def test_adverts_are_made_printable_and_limited_to_the_lan(network, casino_on):
    """This runs on a network that has only IPv6."""
    adverts = [
        ("fd00::1", {"name": "\x1b[2J\u202eEve", "rules": "a\nb", "v": 2}),
        ("fd00::1", {"seated": "many"}),
        ("::1", {}),
        ("fd99::1", {}),
    ]
    searcher = network.machine("fd00::2/64")
    advertiser = network.machine("fd00::1/64")
    with background_script(advertiser, ADVERTISER, "fd00::1", json.dumps(adverts)):
        (table,) = wait_until(lambda: discovered_tables(casino_on, searcher))
    assert table == {
        "address": "[fd00::1]:100",
        "name": "?[2J?Eve",
        "rules": "a?b",
        "seated": 1,
        "wanted": None,
        "private": False,
        "version": 2,
    }
