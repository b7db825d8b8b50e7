//! Who is calling.

use std::net::{IpAddr, Ipv6Addr};

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, request::Parts},
};
use ipnet::IpNet;

/// The proxies whose headers are believed.
#[derive(Debug, Clone, Default)]
pub struct Proxies(pub Vec<IpNet>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Peer {
    /// What limits are counted by: the client's address, or for IPv6 its /64, which is one household's.
    pub address: IpAddr,
    /// The request came through a trusted proxy.
    pub is_proxied: bool,
}

impl Proxies {
    fn trusts(&self, address: IpAddr) -> bool {
        self.0.iter().any(|net| net.contains(&address))
    }

    /// Walks `X-Forwarded-For` back to the first address that is not a trusted proxy. A client wrote all before that.
    pub(crate) fn peer(&self, connected: IpAddr, headers: &HeaderMap) -> Peer {
        let mut address = connected.to_canonical();
        let is_proxied = self.trusts(address);
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        // As bytes, so that what a client wrote cannot make the proxy's part of the line unreadable.
        let hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')).map(<[u8]>::trim_ascii);
        let mut hops = hops.filter(|hop| !hop.is_empty());
        while self.trusts(address)
            && let Some(hop) = hops.next().and_then(hop_address)
        {
            address = hop.to_canonical();
        }
        if let IpAddr::V6(v6) = address {
            address = Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into();
        }
        Peer { address, is_proxied }
    }
}

/// Proxies may add a port, brackets, a zone or quotation marks.
fn hop_address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim_matches('"');
    let host = hop.strip_prefix('[').unwrap_or(hop).split([']', '%']).next()?;
    let before_port = || host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok())?.0.parse().ok();
    host.parse().ok().or_else(before_port)
}

impl<S: Send + Sync> FromRequestParts<S> for Peer {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        Ok(*parts.extensions.get().expect("`serve` gives every request its peer"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(connected: &str, forwarded: &str) -> String {
        let forwarded = forwarded.as_bytes().try_into().unwrap();
        let headers = HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), forwarded)]);
        Proxies(vec!["127.0.0.0/24".parse().unwrap()]).peer(connected.parse().unwrap(), &headers).address.to_string()
    }

    #[test]
    fn only_a_trusted_proxy_is_believed_and_only_about_its_own_client() {
        assert_eq!(address("127.0.1.1", "127.0.9.9"), "127.0.1.1");
        assert_eq!(address("127.0.0.1", "127.0.9.9, 127.0.1.1, 127.0.0.2"), "127.0.1.1");
        assert_eq!(address("::ffff:127.0.0.1", "2001:db8::1:2:3:4"), "2001:db8::");
        assert_eq!(address("127.0.0.1", "nonsense"), "127.0.0.1");
        assert_eq!(address("127.0.0.1", "127.0.9.9, unknown"), "127.0.0.1");
    }

    #[test]
    fn an_address_counts_the_same_however_a_proxy_writes_it() {
        for written in [
            "192.0.2.1:50001",
            "\"192.0.2.1:50001\"",
            "[::ffff:192.0.2.1]:443",
            "::ffff:192.0.2.1:50001",
            "192.0.2.1:50001,, 127.0.0.2:80,",
            "é, 192.0.2.1",
        ] {
            assert_eq!(address("127.0.0.1", written), "192.0.2.1", "{written}");
        }
        for written in ["[2001:DB8::1]", "[2001:db8::1]:50001", "[2001:db8::1%eth0]:1", "2001:db8::1:50001"] {
            assert_eq!(address("127.0.0.1", written), "2001:db8::", "{written}");
        }
    }
}
