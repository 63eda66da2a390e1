"""Who can open an address, and the address of this computer on its own network."""

import re
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

import ifaddr

# In the order in which a home's router is likely to use them.
_HOME = [ip_network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = re.compile(
    r"^(br-|bridge|lxc|lxd|tap|tun|utun|veth|virbr|wg|zt)|docker|hyper-v|vbox|virtual|vmnet|vpn|wireguard"
)


def is_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def home_network_addresses() -> list[str]:
    """The likeliest first. Those of virtual machines, containers and VPNs come last."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name.lower())), rank, one.ip)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        for rank, network in enumerate(_HOME)
        if isinstance(one.ip, str) and IPv4Address(one.ip) in network
    ]
    return [address for _, _, address in sorted(found)]
