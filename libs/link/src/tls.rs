//! Mutual TLS between the roles, from files that may change while the process runs.

use std::{
    path::{Path, PathBuf},
    pin::Pin,
    time::Duration,
};

use flagfall_telemetry::warn_rarely;
use openssl::{
    error::ErrorStack,
    ssl::{Ssl, SslContext, SslFiletype, SslMethod, SslMode, SslVerifyMode, SslVersion},
    x509::X509VerifyResult,
};
use parking_lot::Mutex;
use tokio::{net::TcpStream, time::Instant};
use tokio_openssl::SslStream;

/// A new link reads the files again, unless another has done so within this time.
const FRESH_FOR: Duration = Duration::from_secs(1);

pub struct TlsFiles {
    pub cert: PathBuf,
    pub key: PathBuf,
    pub ca: PathBuf,
}

pub struct ClusterTls {
    files: TlsFiles,
    /// What a peer's certificate must be for.
    name: String,
    loaded: Mutex<(SslContext, Instant)>,
}

impl TlsFiles {
    fn read(&self) -> Result<SslContext, String> {
        let blame = |flag: &'static str, file: &Path| {
            let file = file.display().to_string();
            move |error: ErrorStack| {
                let why = error.errors().first().and_then(|first| first.reason()).unwrap_or("it cannot be read");
                format!("cannot use --cluster-tls-{flag}, {file}: {why}")
            }
        };
        let mut context = SslContext::builder(SslMethod::tls()).map_err(|error| error.to_string())?;
        context.set_min_proto_version(Some(SslVersion::TLS1_3)).map_err(|error| error.to_string())?;
        context.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
        // hyper may offer the same bytes again from another place, and takes a partial write.
        context.set_mode(SslMode::ACCEPT_MOVING_WRITE_BUFFER | SslMode::ENABLE_PARTIAL_WRITE);
        context.set_ca_file(&self.ca).map_err(blame("ca", &self.ca))?;
        context.set_certificate_chain_file(&self.cert).map_err(blame("cert", &self.cert))?;
        context.set_private_key_file(&self.key, SslFiletype::PEM).map_err(blame("key", &self.key))?;
        context.check_private_key().map_err(blame("key", &self.key))?;
        Ok(context.build())
    }
}

impl ClusterTls {
    pub fn load(files: TlsFiles, name: String) -> Result<Self, String> {
        Ok(Self { loaded: Mutex::new((files.read()?, Instant::now())), files, name })
    }

    fn session(&self) -> Result<Ssl, ErrorStack> {
        let (context, read_at) = &mut *self.loaded.lock();
        if read_at.elapsed() >= FRESH_FOR {
            *read_at = Instant::now();
            // In the middle of a renewal, the key may not fit the certificate.
            match self.files.read() {
                Ok(fresh) => *context = fresh,
                Err(error) => warn_rarely!(error, "going on with the certificate that was read before"),
            }
        }
        let mut session = Ssl::new(context)?;
        session.param_mut().set_host(&self.name)?;
        Ok(session)
    }

    pub(crate) async fn connect(&self, tcp: TcpStream) -> Result<SslStream<TcpStream>, String> {
        let stream = self.session().and_then(|session| SslStream::new(session, tcp));
        let mut stream = stream.map_err(|error| error.to_string())?;
        let shaken = Pin::new(&mut stream).connect().await;
        explain(shaken, stream)
    }

    pub(crate) async fn accept(&self, tcp: TcpStream) -> Result<SslStream<TcpStream>, String> {
        let stream = self.session().and_then(|session| SslStream::new(session, tcp));
        let mut stream = stream.map_err(|error| error.to_string())?;
        let shaken = Pin::new(&mut stream).accept().await;
        explain(shaken, stream)
    }
}

fn explain(
    shaken: Result<(), openssl::ssl::Error>,
    stream: SslStream<TcpStream>,
) -> Result<SslStream<TcpStream>, String> {
    match (shaken, stream.ssl().verify_result()) {
        (Ok(()), _) => Ok(stream),
        (Err(error), X509VerifyResult::OK) => Err(format!("TLS failed ({error}): give both sides --cluster-tls-*")),
        (Err(_), verdict) => Err(format!(
            "its certificate is refused ({verdict}): check its --cluster-tls-cert against --cluster-tls-ca and \
             --cluster-tls-name here"
        )),
    }
}
