//! A streamed reply of the Lichess API.

use reqwest::Method;
use serde_json::Value;
use tokio::time::timeout;

use super::{Caller, PATIENCE};

pub struct Stream {
    reply: reqwest::Response,
    unread: Vec<u8>,
}

impl Caller {
    pub async fn stream(&self, path: &str) -> Stream {
        self.stream_by(Method::GET, path).await
    }

    pub async fn stream_by(&self, method: Method, path: &str) -> Stream {
        let reply = self.request(method, path, &Value::Null).timeout(10 * PATIENCE).send().await.unwrap();
        assert_eq!(reply.status(), 200, "{path}");
        Stream { reply, unread: Vec::new() }
    }
}

impl Stream {
    /// The next line that is not empty, or `None` at the end.
    pub async fn next(&mut self) -> Option<Value> {
        let read = async {
            loop {
                match self.unread.iter().position(|&byte| byte == b'\n') {
                    Some(0) => drop(self.unread.remove(0)),
                    Some(end) => return Some(serde_json::from_slice(self.unread.drain(..end).as_slice()).unwrap()),
                    None => self.unread.extend(self.reply.chunk().await.unwrap()?),
                }
            }
        };
        timeout(PATIENCE, read).await.expect("a line, or the stream's end")
    }

    /// Skips the lines before it.
    pub async fn next_where(&mut self, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let line = self.next().await.unwrap_or_else(|| panic!("the stream ended before {what}"));
            if is_it(&line) {
                return line;
            }
        }
    }

    pub async fn next_of(&mut self, kind: &str) -> Value {
        self.next_where(kind, |line| line["type"] == kind).await
    }

    /// The lines until the reply breaks off, which tells a client to open it again.
    pub async fn until_cut(mut self) -> Vec<Value> {
        while let Ok(chunk) = timeout(PATIENCE, self.reply.chunk()).await.expect("a line, or the stream's end") {
            self.unread.extend(chunk.expect("the stream is cut, not ended"));
        }
        serde_json::Deserializer::from_slice(&self.unread).into_iter().map(Result::unwrap).collect()
    }

    /// The lines until the server ends the stream.
    pub async fn rest(mut self) -> Vec<Value> {
        let mut lines = Vec::new();
        while let Some(line) = self.next().await {
            lines.push(line);
        }
        lines
    }
}
