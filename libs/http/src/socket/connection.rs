//! tungstenite's protocol on a bare TCP stream.
//!
//! Its own stream keeps a write buffer as large as the largest burst for as long as the socket lives, which would be
//! a third of a player's memory. Here the bytes that wait to be sent exist only until they are.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use flagfall_api::MAX_MESSAGE_BYTES;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tungstenite::{
    Error, Message,
    protocol::{
        CloseFrame, Role, WebSocketConfig, WebSocketContext,
        frame::{FrameHeader, coding::OpCode},
    },
};

/// A move fits. The buffer is cleared before each read, so its size costs time as well as memory.
const READ_BUFFER_BYTES: usize = 256;
/// Beyond this much, nothing more is queued or read until it has been sent.
const MAX_UNSENT_BYTES: usize = 4_096;
const MAX_HEADER_BYTES: usize = 10;

pub(super) struct Connection {
    stream: TcpStream,
    protocol: WebSocketContext,
    unsent: Vec<u8>,
    /// Whether the protocol may have another message, or a reply of its own, without anything new to read.
    has_more: bool,
    /// After an error, the protocol must not be asked again.
    has_failed: bool,
}

/// What the protocol reads from, and writes its pongs and closes to.
struct Io<'a, 'b> {
    stream: &'a mut TcpStream,
    unsent: &'a mut Vec<u8>,
    context: &'a mut Context<'b>,
}

impl io::Read for Io<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        match Pin::new(&mut *self.stream).poll_read(self.context, &mut buffer) {
            Poll::Ready(read) => read.map(|()| buffer.filled().len()),
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }
}

impl io::Write for Io<'_, '_> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        self.unsent.write(frames)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Connection {
    /// `early` came with the handshake.
    pub fn new(stream: TcpStream, early: Bytes) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let protocol = WebSocketContext::from_partially_read(early.to_vec(), Role::Server, Some(config));
        Self { stream, protocol, unsent: Vec::new(), has_more: true, has_failed: false }
    }

    pub fn poll_message(&mut self, context: &mut Context<'_>) -> Poll<Result<Message, Error>> {
        if self.has_failed {
            return Poll::Ready(Err(Error::AlreadyClosed));
        }
        if self.poll_flush(context)?.is_pending() && self.is_full() {
            return Poll::Pending;
        }
        if !self.has_more {
            ready!(self.stream.poll_read_ready(context))?;
        }
        let read = self.protocol.read(&mut Io { stream: &mut self.stream, unsent: &mut self.unsent, context });
        self.has_more = read.is_ok();
        // It may have answered a ping or a close.
        let _ = self.poll_flush(context)?;
        match read {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
            read => Poll::Ready(read.inspect_err(|_| self.has_failed = true)),
        }
    }

    pub fn queue(&mut self, opcode: OpCode, payload: &[u8]) {
        self.unsent.reserve(MAX_HEADER_BYTES + payload.len());
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        header.format(payload.len() as u64, &mut self.unsent).expect("a vector takes any bytes");
        self.unsent.extend_from_slice(payload);
    }

    pub fn queue_close(&mut self, frame: CloseFrame) -> Result<(), Error> {
        let context = &mut Context::from_waker(std::task::Waker::noop());
        self.protocol.close(&mut Io { stream: &mut self.stream, unsent: &mut self.unsent, context }, Some(frame))
    }

    pub fn is_full(&self) -> bool {
        self.unsent.len() > MAX_UNSENT_BYTES
    }

    pub fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(&mut self.stream).poll_write(context, &self.unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                sent if sent == self.unsent.len() => self.unsent = Vec::new(),
                sent => drop(self.unsent.drain(..sent)),
            }
        }
        Poll::Ready(Ok(()))
    }
}
