//! What a standalone server prints when it starts: where everything is, and what to do next.

use std::{fmt, net::SocketAddr};

use crate::folder::Folder;

pub struct Greeting<'a> {
    pub address: SocketAddr,
    pub public_url: Option<&'a str>,
    pub admin_address: SocketAddr,
    pub folder: &'a Folder,
    pub is_token_given: bool,
    /// Only while the site has no admin.
    pub setup_path: Option<String>,
}

impl fmt::Display for Greeting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, admin_address, folder, .. } = self;
        let (ip, port) = (address.ip(), address.port());
        let here = if ip.is_loopback() || ip.is_unspecified() {
            format!("http://localhost:{port}")
        } else {
            format!("http://{address}")
        };
        let token = if self.is_token_given {
            "that you gave".into()
        } else {
            format!("in {}", folder.admin_token_file().display())
        };
        writeln!(f, "flagfall is at {here}")?;
        writeln!(f, "Its data is in {folder}")?;
        writeln!(f, "Administer it at http://{admin_address} with the token {token}")?;
        writeln!(f, "For example: flagfall admin --data-dir {} members", folder.for_shell())?;
        if let Some(url) = self.public_url {
            writeln!(f, "Players reach it at {url}")?;
        } else if ip.is_loopback() {
            writeln!(f, "Only this machine can reach it. For a whole network, add --listen 0.0.0.0:{port}")?;
        } else if ip.is_unspecified() {
            writeln!(f, "Players reach it at this machine's own address, on port {port}. Name that with --public-url")?;
        }
        if let Some(path) = &self.setup_path {
            writeln!(f, "To become its first admin, open {}{path}", self.public_url.unwrap_or(&here))?;
        }
        Ok(())
    }
}
