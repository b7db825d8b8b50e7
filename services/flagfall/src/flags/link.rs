//! The flags with which the roles of a cluster prove themselves to each other.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use flagfall_link::{ClusterTls, Credentials, TlsFiles};

use super::values::given;

#[derive(Args, Clone)]
#[command(next_help_heading = "Links to shards")]
pub struct Link {
    /// The secret that gateways and matchmakers show to shards. Of several, the first is shown and all are accepted
    #[arg(long, env = "FLAGFALL_CLUSTER_TOKEN", hide_env_values = true, value_name = "TOKEN,…")]
    pub cluster_token: Option<String>,
    /// For mutual TLS between the roles: this process's certificate chain, as PEM. It is read again for each new link
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_CERT", value_name = "FILE")]
    pub cluster_tls_cert: Option<String>,
    /// That certificate's key
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_KEY", value_name = "FILE")]
    pub cluster_tls_key: Option<String>,
    /// The authorities that sign the cluster's certificates, and no others
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_CA", value_name = "FILE")]
    pub cluster_tls_ca: Option<String>,
    /// The DNS name in every role's certificate
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_NAME", default_value = "flagfall", value_name = "NAME")]
    pub cluster_tls_name: String,
}

impl Link {
    pub fn credentials(&self) -> Result<Credentials> {
        let tokens = self.cluster_token.as_deref().map(str::parse).transpose();
        let tokens = tokens.map_err(|remedy| anyhow!("--cluster-token is not valid: {remedy}"))?;
        let files = [&self.cluster_tls_cert, &self.cluster_tls_key, &self.cluster_tls_ca];
        let tls = match files.map(|file| given(file).map(PathBuf::from)) {
            [None, None, None] => None,
            [Some(cert), Some(key), Some(ca)] => {
                let name = self.cluster_tls_name.trim().to_owned();
                Some(Arc::new(ClusterTls::load(TlsFiles { cert, key, ca }, name).map_err(|why| anyhow!(why))?))
            }
            _ => bail!("give all of --cluster-tls-cert, --cluster-tls-key and --cluster-tls-ca, or none"),
        };
        Ok(Credentials { tokens, tls })
    }
}
