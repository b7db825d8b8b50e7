//! Links between processes.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use async_trait::async_trait;
use flagfall_proto::v1::{self, shard_client::ShardClient, shard_server};
use flagfall_telemetry::warn_rarely;
use futures::{Stream, StreamExt, stream::BoxStream};
use hyper::server::conn::http2;
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Semaphore, mpsc},
    time::{sleep, timeout},
};
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::either::Either;
use tonic::{Request, Response, Status, Streaming, transport::Endpoint};

use crate::{
    tls::ClusterTls,
    token::ClusterTokens,
    transport::{Dialer, Duplex, GatewayEnd, QUEUED_BATCHES, ShardEnd},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(3);
/// Each gateway and matchmaker has one.
const MAX_CONNECTIONS: usize = 4_096;
/// Far more than a batch holds: each side limits its own.
const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// Wide enough that a burst after a takeover does not wait for acknowledgements.
const WINDOW_BYTES: u32 = 8 << 20;

/// The batches of a stream, up to its first error.
fn received<Wire: Send + 'static, Batch: From<Wire>>(stream: Streaming<Wire>) -> impl Stream<Item = Batch> {
    tokio_stream::StreamExt::map_while(stream, |batch| batch.ok().map(Batch::from))
}

/// tonic's own text is only "transport error".
fn first_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), first_cause)
}

/// A shard that refuses a certificate, or wants one, can only close the connection.
fn refusal(error: &(dyn std::error::Error + 'static)) -> String {
    format!("{}: if that lasts, check --cluster-tls-* on both sides, and the shard's log", first_cause(error))
}

/// What the roles of a cluster know each other by. With neither, anyone who can connect may open a link.
#[derive(Clone, Default)]
pub struct Credentials {
    pub tokens: Option<ClusterTokens>,
    pub tls: Option<Arc<ClusterTls>>,
}

pub struct GrpcDialer(pub Credentials);

#[async_trait]
impl Dialer for GrpcDialer {
    async fn dial(&self, address: &str) -> Result<GatewayEnd, String> {
        let connected = timeout(CONNECT_TIMEOUT, TcpStream::connect(address)).await.or(Err("no answer"))?;
        let tcp = connected.and_then(|tcp| tcp.set_nodelay(true).map(|()| tcp)).map_err(|error| error.to_string())?;
        let mut stream = Some(match &self.0.tls {
            Some(tls) => Either::Left(tls.connect(tcp).await?),
            None => Either::Right(tcp),
        });
        // A link ends with its connection, and the router dials the next.
        let once = move |_| std::future::ready(stream.take().map(TokioIo::new).ok_or(io::Error::other("it has ended")));
        let endpoint = Endpoint::from_shared(format!("http://{address}")).map_err(|error| error.to_string())?;
        let endpoint = endpoint.initial_stream_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
        let channel = endpoint.connect_with_connector(tower::service_fn(once)).await;
        let channel = channel.map_err(|error| refusal(&error))?;
        let (sender, outgoing) = mpsc::channel(QUEUED_BATCHES);
        let mut client = ShardClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
        let mut call = Request::new(ReceiverStream::new(outgoing).map(v1::Requests::from));
        if let Some(tokens) = &self.0.tokens {
            tokens.sign(call.metadata_mut());
        }
        let answers = client.link(call).await.map_err(|status| match status.code() {
            tonic::Code::Unauthenticated | tonic::Code::ResourceExhausted => status.message().to_owned(),
            _ => refusal(&status),
        })?;
        Ok(Duplex { sender, receiver: received(answers.into_inner()).boxed() })
    }
}

struct Service {
    links: mpsc::Sender<ShardEnd>,
    tokens: Option<ClusterTokens>,
    from: IpAddr,
}

#[tonic::async_trait]
impl shard_server::Shard for Service {
    type LinkStream = BoxStream<'static, Result<v1::Answers, Status>>;

    async fn link(&self, request: Request<Streaming<v1::Requests>>) -> Result<Response<Self::LinkStream>, Status> {
        if self.tokens.as_ref().is_some_and(|tokens| !tokens.accept(request.metadata())) {
            metrics::counter!("flagfall_link_refused_total").increment(1);
            warn_rarely!(from = %self.from, "refused a link that lacks the cluster's token");
            return Err(Status::unauthenticated("this shard wants its own --cluster-token"));
        }
        let (sender, outgoing) = mpsc::channel(QUEUED_BATCHES);
        let end = Duplex { sender, receiver: received(request.into_inner()).boxed() };
        self.links.try_send(end).or(Err(Status::resource_exhausted("this shard takes no link now")))?;
        Ok(Response::new(ReceiverStream::new(outgoing).map(|batch| Ok(v1::Answers::from(batch))).boxed()))
    }
}

/// Hands each link that is opened to the shard. It never returns.
pub async fn serve_grpc(listener: TcpListener, links: mpsc::Sender<ShardEnd>, credentials: Credentials) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let place = room.clone().acquire_owned().await;
        match listener.accept().await {
            Ok((tcp, from)) => {
                let service = Service { links: links.clone(), tokens: credentials.tokens.clone(), from: from.ip() };
                let tls = credentials.tls.clone();
                tokio::spawn(async move {
                    serve_connection(tcp, tls, service).await;
                    drop(place);
                });
            }
            Err(error) => {
                warn_rarely!(%error, "cannot accept a link");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve_connection(tcp: TcpStream, tls: Option<Arc<ClusterTls>>, service: Service) {
    tcp.set_nodelay(true).ok();
    let stream = match tls {
        Some(tls) => match timeout(HANDSHAKE_TIMEOUT, tls.accept(tcp)).await.unwrap_or(Err("it is silent".into())) {
            Ok(stream) => Either::Left(stream),
            Err(error) => {
                metrics::counter!("flagfall_link_refused_total").increment(1);
                return warn_rarely!(from = %service.from, error, "refused a link");
            }
        },
        None if timeout(HANDSHAKE_TIMEOUT, tcp.peek(&mut [0])).await.is_err() => return,
        None => Either::Right(tcp),
    };
    let service = shard_server::ShardServer::new(service).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let mut server = http2::Builder::new(TokioExecutor::new());
    server
        .timer(TokioTimer::new())
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .keep_alive_interval(Duration::from_secs(20));
    // The link's end tells the shard all that it needs to know.
    server.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service)).await.ok();
}
