//! Links between processes.

use std::time::Duration;

use async_trait::async_trait;
use flagfall_proto::v1::{self, shard_client::ShardClient, shard_server};
use flagfall_telemetry::warn_rarely;
use futures::{Stream, StreamExt, stream::BoxStream};
use tokio::{net::TcpListener, sync::mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{
    Request, Response, Status, Streaming,
    transport::{Endpoint, Server, server::TcpIncoming},
};

use crate::{ClusterTokens, Dialer, Duplex, GatewayEnd, ShardEnd, transport::QUEUED_BATCHES};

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

pub struct GrpcDialer(pub Option<ClusterTokens>);

#[async_trait]
impl Dialer for GrpcDialer {
    async fn dial(&self, address: &str) -> Result<GatewayEnd, String> {
        let endpoint = Endpoint::from_shared(format!("http://{address}")).map_err(|error| error.to_string())?;
        let connecting = endpoint
            .connect_timeout(Duration::from_secs(1))
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES);
        let channel = connecting.connect().await.map_err(|error| first_cause(&error))?;
        let (sender, outgoing) = mpsc::channel(QUEUED_BATCHES);
        let mut client = ShardClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
        let mut call = Request::new(ReceiverStream::new(outgoing).map(v1::Requests::from));
        if let Some(tokens) = &self.0 {
            tokens.sign(call.metadata_mut());
        }
        let answers = client.link(call).await;
        Ok(Duplex { sender, receiver: received(answers.map_err(|status| status.to_string())?.into_inner()).boxed() })
    }
}

struct Service {
    links: mpsc::Sender<ShardEnd>,
    tokens: Option<ClusterTokens>,
}

#[tonic::async_trait]
impl shard_server::Shard for Service {
    type LinkStream = BoxStream<'static, Result<v1::Answers, Status>>;

    async fn link(&self, request: Request<Streaming<v1::Requests>>) -> Result<Response<Self::LinkStream>, Status> {
        if self.tokens.as_ref().is_some_and(|tokens| !tokens.accept(request.metadata())) {
            metrics::counter!("flagfall_link_refused_total").increment(1);
            let from = request.remote_addr().map(|address| address.ip().to_string());
            warn_rarely!(from, "refused a link that lacks the cluster's token");
            return Err(Status::unauthenticated("this shard wants its own --cluster-token"));
        }
        let (sender, outgoing) = mpsc::channel(QUEUED_BATCHES);
        let end = Duplex { sender, receiver: received(request.into_inner()).boxed() };
        self.links.try_send(end).or(Err(Status::unavailable("this shard takes no link now")))?;
        Ok(Response::new(ReceiverStream::new(outgoing).map(|batch| Ok(v1::Answers::from(batch))).boxed()))
    }
}

/// Hands each link that is opened to the shard. Without tokens, anyone who can connect may open one.
pub async fn serve_grpc(
    listener: TcpListener,
    links: mpsc::Sender<ShardEnd>,
    tokens: Option<ClusterTokens>,
) -> Result<(), tonic::transport::Error> {
    Server::builder()
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .http2_keepalive_interval(Some(Duration::from_secs(20)))
        .add_service(
            shard_server::ShardServer::new(Service { links, tokens }).max_decoding_message_size(MAX_MESSAGE_BYTES),
        )
        .serve_with_incoming(TcpIncoming::from(listener).with_nodelay(Some(true)))
        .await
}
