//! The secret by which a shard knows the other roles of its cluster.

use std::str::FromStr;

use subtle::ConstantTimeEq;
use tonic::metadata::{AsciiMetadataValue, MetadataMap};

const HEADER: &str = "authorization";
const LEAST_CHARACTERS: usize = 16;

/// The first is shown and all are accepted, so that a cluster can change its token while it runs.
#[derive(Clone)]
pub struct ClusterTokens(Vec<AsciiMetadataValue>);

impl FromStr for ClusterTokens {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let header = |token: &str| {
            let is_valid = token.len() >= LEAST_CHARACTERS && token.bytes().all(|byte| byte.is_ascii_graphic());
            let mut value: AsciiMetadataValue = format!("Bearer {token}").parse().ok().filter(|_| is_valid)?;
            value.set_sensitive(true);
            Some(value)
        };
        let tokens = text.split([',', '\n']).map(str::trim).filter(|token| !token.is_empty()).map(header);
        let tokens = Option::<Vec<_>>::from_iter(tokens).filter(|tokens| !tokens.is_empty());
        tokens.map(Self).ok_or("write 16 or more ASCII characters without spaces, such as from `openssl rand -hex 24`")
    }
}

impl ClusterTokens {
    pub(crate) fn sign(&self, call: &mut MetadataMap) {
        call.insert(HEADER, self.0[0].clone());
    }

    pub(crate) fn accept(&self, call: &MetadataMap) -> bool {
        call.get(HEADER).is_some_and(|shown| self.0.iter().any(|ours| ours.as_bytes().ct_eq(shown.as_bytes()).into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(shard: &str, gateway: &str) -> bool {
        let mut call = MetadataMap::new();
        gateway.parse::<ClusterTokens>().unwrap().sign(&mut call);
        shard.parse::<ClusterTokens>().unwrap().accept(&call)
    }

    #[test]
    fn each_step_of_a_rotation_works_with_the_one_before() {
        let old = "the-old-token-0123";
        let new = "the-new-token-0123";
        let steps = [old.into(), format!("{old}, {new}"), format!("{new}\r\n{old}\r\n"), new.into()];
        for pair in steps.windows(2) {
            assert!(accepts(&pair[0], &pair[1]) && accepts(&pair[1], &pair[0]));
        }
        assert!(!accepts(new, old));
        assert!(!old.parse::<ClusterTokens>().unwrap().accept(&MetadataMap::new()));
    }

    #[test]
    fn a_short_or_empty_token_is_refused() {
        for text in ["", " , ", "short", "the-old-token-0123,short", "sixteen with a space"] {
            assert!(text.parse::<ClusterTokens>().is_err(), "{text}");
        }
    }
}
