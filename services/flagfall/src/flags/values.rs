//! Reading flags' values. A refusal says what to write instead.

use std::net::SocketAddr;

use ipnet::IpNet;
use reqwest::Url;

pub fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim().parse().or(Err("write an IP address and a port, such as 127.0.0.1:8080 or 0.0.0.0:8080"))
}

/// Whether this is a host, a colon and a port.
fn is_host_and_port(text: &str) -> bool {
    let address = text.parse::<axum::http::uri::Authority>();
    address.is_ok_and(|address| !address.host().is_empty() && address.port_u16().is_some())
}

/// As a browser writes it in `Origin`: in lower case and ASCII, and without the scheme's default port.
pub fn origin(text: &str) -> Result<String, &'static str> {
    let is_site = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && url.query().is_none();
    let url = Url::parse(text.trim()).ok().filter(is_site);
    url.map(|url| url.origin().ascii_serialization())
        .ok_or("write the site's address without a path, such as https://chess.example")
}

pub fn brokers(text: &str) -> Result<String, &'static str> {
    let each = text.split([',', ' ']).filter(|broker| !broker.is_empty());
    // Consoles of managed brokers show addresses such as SASL_SSL://host:9092.
    let addresses = Vec::from_iter(each.map(|broker| broker.split_once("://").map_or(broker, |(_, address)| address)));
    let is_valid = !addresses.is_empty() && addresses.iter().all(|address| is_host_and_port(address));
    is_valid.then(|| addresses.join(",")).ok_or("write HOST:PORT, or several with commas between them")
}

pub fn topic(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_valid = (1..=249).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    is_valid.then(|| text.into()).ok_or("write 1 to 249 letters, digits, dots, dashes or underscores")
}

/// Nothing passes too, and means no cell.
pub fn cell_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim().to_ascii_lowercase();
    let is_valid = name.len() <= 32 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_valid.then_some(name).ok_or("write up to 32 letters, digits or dashes")
}

/// Templates set a variable to nothing when they have no value for it.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
}

pub fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or(text.parse::<std::net::IpAddr>().map(IpNet::from))
        .or(Err("write an address, or a network such as 10.0.0.0/8"))
}

pub fn host_and_port(text: &str) -> Result<String, &'static str> {
    is_host_and_port(text.trim()).then(|| text.trim().into()).ok_or("write a host and a port, as shard-1:7070")
}

#[cfg(test)]
mod tests {
    use super::origin;

    #[test]
    fn a_sites_address_becomes_the_origin_that_browsers_send() {
        for (written, sent) in [
            ("https://chess.example:443", "https://chess.example"),
            (" HTTP://Chess.Example:80/ ", "http://chess.example"),
            ("http://chess.example:443", "http://chess.example:443"),
            ("https://échecs.example:08443", "https://xn--checs-9ra.example:8443"),
            ("https://[2001:DB8:0::1]:443", "https://[2001:db8::1]"),
        ] {
            assert_eq!(origin(written).as_deref(), Ok(sent));
        }
        for written in ["chess.example:443", "wss://chess.example", "https://chess.example/club", "http://a:99999"] {
            assert!(origin(written).is_err(), "{written}");
        }
    }
}
