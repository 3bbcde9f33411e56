"""Windows and macOS, with their errors faked. `scripts/test-windows` makes the real calls."""

import errno
import io
import os
import socket
import subprocess
import sys
import threading
from contextlib import closing, nullcontext
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import click
import ifaddr
import psutil
import pytest
import trio

from casino_p2p import cli
from casino_p2p.cli import lan
from casino_p2p.events import TableError
from casino_p2p.net import interfaces, socket_errors, tcp
from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import LinkError
from casino_p2p.store import folders
from casino_p2p.store.journal import JournalFile
from casino_p2p.ui import program, streams
from tests.net.fakes import HOST
from tests.processes import run

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="makes Windows's own calls")
HERE = Address("127.0.0.1", 21052)
WSAEACCES = 10013


@pytest.fixture
def fake_platform(monkeypatch):
    """Return a function that changes `sys.platform` for the given modules only."""

    def pretend(platform, *modules):
        for module in modules:
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))

    return pretend


@pytest.fixture
def fail_as_if_open(monkeypatch):
    """Return a function that makes the next few calls fail, as if a scanner had the file open."""
    monkeypatch.setattr(folders, "RETRY_PAUSES", [0] * len(folders.RETRY_PAUSES))

    def hold(owner, name, times):
        real = getattr(owner, name)
        refusals = [PermissionError(errno.EACCES, "In use")] * times

        def call(*arguments, **options):
            if refusals:
                raise refusals.pop()
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, call)

    return hold


def test_a_file_that_is_briefly_open_elsewhere_is_waited_for(fail_as_if_open, tmp_path):
    with closing(JournalFile(tmp_path / "a.journal")) as disk:
        fail_as_if_open(os, "replace", 5)
        disk.replace(b"one")
        fail_as_if_open(os, "open", 5)
        disk.append(b" two")
        assert disk.read() == b"one two"
        fail_as_if_open(type(tmp_path), "unlink", 5)
        disk.delete()
    assert not disk.path.exists()


def test_a_file_that_stays_open_elsewhere_is_left_intact(fail_as_if_open, tmp_path):
    path = tmp_path / "game"
    path.write_bytes(b"old")
    fail_as_if_open(os, "replace", 99)
    with pytest.raises(folders.CannotWrite, match="Close any program that has it open"):
        folders.replace_file(path, [b"new"])
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@on_windows
@pytest.mark.parametrize("change", [folders.remove, lambda p: folders.replace_file(p, [b"new"])])
def test_a_file_that_is_really_open_elsewhere_is_waited_for(tmp_path, change):
    path = tmp_path / "game"
    path.write_bytes(b"old")
    with path.open("rb") as scanner:
        with pytest.raises(PermissionError):
            path.unlink()
        threading.Timer(0.1, scanner.close).start()
        change(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] in ([], [b"new"])


@pytest.fixture
def mac_disk(fake_platform, monkeypatch):
    calls = Mock(F_FULLFSYNC=51)
    fake_platform("darwin", folders)
    monkeypatch.setitem(sys.modules, "fcntl", calls)
    monkeypatch.setattr(os, "fsync", calls.fsync)
    return calls


def test_on_macos_a_journal_is_synced_through_the_drives_cache(tmp_path, request):
    with closing(JournalFile(tmp_path / "a.journal")) as disk:
        calls = request.getfixturevalue("mac_disk")
        for write in (lambda: disk.replace(b"one"), disk.sync):
            calls.reset_mock()
            write()
            assert {call.args[1] for call in calls.fcntl.mock_calls} == {51}
            calls.fsync.assert_not_called()


def test_only_a_file_system_that_lacks_the_full_sync_gets_a_plain_one(mac_disk):
    mac_disk.fcntl.side_effect = [OSError(errno.EIO, "Lost"), OSError(errno.ENOTSUP, "")]
    with pytest.raises(OSError, match="Lost"):
        folders.sync_file(7)
    folders.sync_file(8)
    mac_disk.fsync.assert_called_once_with(8)


@pytest.mark.parametrize(
    ("platform", "number", "cause", "words"),
    [
        (
            "win32",
            errno.ETIMEDOUT,
            "silent",
            "that `casino host` is running there; if so, a firewall",
        ),
        ("win32", errno.ECONNREFUSED, "refused", "Nothing is listening"),
        ("win32", WSAEACCES, "blocked", "This machine does not let casino connect"),
        ("win32", errno.ENOBUFS, "blocked", "no room"),
        ("win32", errno.EHOSTUNREACH, "no-route", "network or VPN."),
        ("linux", errno.EPERM, "blocked", "This machine does not let casino connect"),
        ("linux", errno.EMFILE, "blocked", "no room"),
        ("darwin", errno.EHOSTUNREACH, "no-route", "Privacy & Security > Local Network"),
        ("darwin", errno.ENETUNREACH, "no-route", "network or VPN."),
    ],
)
async def test_a_failure_to_connect_names_the_cause(
    fake_platform, monkeypatch, platform, number, cause, words
):
    fake_platform(platform, socket_errors)
    error = OSError("all attempts failed")
    error.__cause__ = ExceptionGroup("", [OSError(number, "Unknown error")])
    monkeypatch.setattr(trio, "open_tcp_stream", AsyncMock(side_effect=error))
    with pytest.raises(LinkError) as caught:
        await tcp.connect(HERE)
    assert caught.value.cause == cause
    assert words in str(caught.value)
    assert ("Mac" in str(caught.value)) == ("Local Network" in words)


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (errno.EADDRINUSE, "Port 21052 is taken"),
        (errno.EACCES, "Port 21052 is reserved"),
        (errno.EADDRNOTAVAIL, "not an address of this machine"),
        (errno.ENETDOWN, "In its own words. Try another address"),
        (10106, "In its own words"),
    ],
)
def test_a_failure_to_listen_names_the_cause(monkeypatch, number, words):
    refusal = OSError(number, "In its own words")
    monkeypatch.setattr(socket, "create_server", Mock(side_effect=refusal))
    with pytest.raises(LinkError, match=words):
        tcp.TcpNetwork().listen(HERE, HOST)


@on_windows
def test_errno_has_winsocks_numbers():
    assert errno.EADDRINUSE == 10048
    assert errno.EADDRNOTAVAIL == 10049
    assert errno.ENOBUFS == 10055
    assert errno.ETIMEDOUT == 10060
    assert errno.ECONNREFUSED == 10061
    assert errno.EHOSTUNREACH == 10065
    assert isinstance(OSError(0, "Denied", None, WSAEACCES), PermissionError)


def test_an_empty_lan_on_macos_names_the_permission(fake_platform, command, monkeypatch):
    fake_platform("darwin", socket_errors)
    monkeypatch.setattr(lan, "lan_interfaces", lambda _bind: ["some"])
    monkeypatch.setattr(lan, "tables_nearby", lambda _bind: [])
    assert "Local Network" in command("join")[1]


def label_of(monkeypatch, description, connection, up=True):
    """Return the label that a host shows for a Windows adapter, or None if it is not shown."""
    adapter = ifaddr.Adapter("{0}", description, [ifaddr.IP("192.168.7.2", 24, connection)], 9)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {connection: SimpleNamespace(isup=up)})
    return dict(interfaces.own_addresses("")).get("192.168.7.2")


@pytest.mark.parametrize(
    ("description", "connection", "label"),
    [
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", "this network"),
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "Local Area Connection* 2", "this network"),
        ("Hyper-V Virtual Ethernet Adapter #2", "vEthernet (External)", "this network"),
        ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "virtual machines here"),
        ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "virtual machines here"),
        ("VMware Virtual Ethernet Adapter for VMnet8", "Ethernet 3", "virtual machines here"),
        ("Wintun Userspace Tunnel", "home", "VPN"),
        ("TAP-Windows Adapter V9", "Local Area Connection", "VPN"),
        ("LogMeIn Hamachi Virtual Ethernet Adapter", "Ethernet 4", "VPN"),
        ("PANGP Virtual Ethernet Adapter", "Ethernet 5", "VPN"),
        ("bridge100", "bridge100", "virtual machines here"),
    ],
)
def test_adapters_are_labelled_by_both_their_names(monkeypatch, description, connection, label):
    assert label_of(monkeypatch, description, connection) == label


def test_a_disconnected_adapter_is_not_offered(monkeypatch):
    assert label_of(monkeypatch, "Realtek PCIe GbE", "Ethernet", up=False) is None


def test_ifaddr_and_psutil_agree_on_an_adapters_name():
    [loopback] = (a for a in ifaddr.get_adapters() if "127.0.0.1" in [each.ip for each in a.ips])
    assert psutil.net_if_stats()[loopback.ips[0].nice_name].isup


def test_arguments_are_not_expanded_on_windows(monkeypatch, capsys):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(cli, "report_lost_output", nullcontext)
    monkeypatch.setattr(sys, "argv", ["casino", "$CASINO_BIND"])
    with pytest.raises(SystemExit):
        cli.main()
    assert "No such command '$CASINO_BIND'" in capsys.readouterr().err


def test_single_quotes_that_cmd_exe_passed_on_are_explained(command):
    status, output = command("play", "--bot", "'exec:python", "bot.py'")
    assert status == 2
    assert "double quotes" in output


async def test_on_windows_a_bot_does_not_receive_ctrl_c(fake_platform, monkeypatch):
    fake_platform("win32", program)
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    start = AsyncMock(side_effect=OSError)
    monkeypatch.setattr(trio.lowlevel, "open_process", start)
    with pytest.raises(TableError):
        await program.Program(r"py C:\bot.py").run(None, None)
    assert start.call_args.args == (r"py C:\bot.py",)
    assert start.call_args.kwargs["creationflags"] == 0x200


@pytest.mark.parametrize(("asked", "written"), [("", "Zoë ♥".encode()), ("cp1252", b"Zo\xeb ?")])
def test_on_windows_a_pipe_gets_utf8_unless_asked(fake_platform, monkeypatch, asked, written):
    fake_platform("win32", streams)
    monkeypatch.setenv("PYTHONIOENCODING", asked)
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    print("Zoë ♥", end="", file=streams._guarded(pipe), flush=True)
    assert pipe.buffer.getvalue() == written


@on_windows
def test_a_real_pipe_gets_utf8():
    assert run("moves", "--hand", "5H", "--cards", "symbols").stdout == "trail 5♥\n"
