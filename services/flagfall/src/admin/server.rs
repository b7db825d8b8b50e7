//! Finding the admin listener, and calling it.

use std::{fs::File, io::Read, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use flagfall_api::ErrorBody;
use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde::{Serialize, de::DeserializeOwned};

use crate::folder::{self, Folder};

const MAX_LIST_BYTES: u64 = 4 << 20;
const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
/// Enough to hash the longest list's passwords on a slow machine.
const PATIENCE: Duration = Duration::from_secs(900);

type Query<'a> = &'a [(&'a str, &'a str)];

#[derive(Args)]
#[command(next_help_heading = "Finding the server")]
pub struct Connection {
    /// The server's data folder, which has its admin address and token
    #[arg(long, global = true, env = "FLAGFALL_DATA_DIR", default_value = folder::DEFAULT, value_name = "DIR")]
    pub data_dir: PathBuf,
    /// Its admin listener, such as http://127.0.0.1:8081, if there is no data folder to ask
    #[arg(long, global = true, env = "FLAGFALL_ADMIN_URL", value_name = "URL")]
    pub admin_url: Option<String>,
    /// Its admin token, likewise
    #[arg(long, global = true, env = "FLAGFALL_ADMIN_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    pub admin_token: Option<String>,
}

#[derive(Args)]
pub struct List {
    /// An .xlsx workbook, or CSV with commas, semicolons or tabs
    pub file: PathBuf,
    /// What the file was saved in, if that is not UTF-8: Excel's plain CSV is often windows-1252
    #[arg(long, default_value = "utf-8", value_name = "NAME")]
    pub encoding: String,
    /// Check the list and show what it means, but change nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub struct Server {
    client: Client,
    url: Url,
    token: String,
}

impl Server {
    pub fn find(flags: Connection) -> Result<Self> {
        let folder = Folder::at(&flags.data_dir)?;
        let url = match flags.admin_url {
            Some(url) => url,
            None => folder.admin_url()?.with_context(|| {
                format!("no server has run in {folder}: give its --data-dir, or its --admin-url and --admin-token")
            })?,
        };
        let token = match flags.admin_token {
            Some(token) => token.trim().to_owned(),
            None => {
                folder.admin_token()?.with_context(|| format!("{folder} has no admin token: give --admin-token"))?
            }
        };
        let url = url.parse::<Url>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("write --admin-url as http://HOST:PORT")?;
        // A school's web proxy must not see the token, and could not reach the listener.
        let client = Client::builder().no_proxy().connect_timeout(CONNECT_PATIENCE).timeout(PATIENCE).build()?;
        Ok(Self { client, url, token })
    }

    /// `path` is what follows `/admin`.
    fn request(&self, method: Method, path: &[&str], query: Query) -> RequestBuilder {
        let mut url = self.url.clone();
        url.path_segments_mut().expect("an HTTP address has a path").pop_if_empty().push("admin").extend(path);
        url.query_pairs_mut().extend_pairs(query);
        self.client.request(method, url).bearer_auth(&self.token)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = match request.send().await {
            Err(error) if error.is_connect() => bail!("nothing answers at {}: is the server running?", self.url),
            sent => sent.context("the server did not answer; `flagfall admin audit` shows whether it acted")?,
        };
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.json::<ErrorBody>().await.ok();
        Err(body.with_context(|| format!("{} answered {status}: is it the admin listener?", self.url))?.error.into())
    }

    pub async fn get(&self, path: &[&str], query: Query<'_>) -> Result<Response> {
        self.send(self.request(Method::GET, path, query)).await
    }

    pub async fn post(&self, path: &[&str], body: &impl Serialize) -> Result<Response> {
        self.send(self.request(Method::POST, path, &[]).json(body)).await
    }

    pub async fn post_text(&self, path: &[&str], query: Query<'_>, text: String) -> Result<Response> {
        self.send(self.request(Method::POST, path, query).body(text)).await
    }

    pub async fn put(&self, path: &[&str], body: &impl Serialize) -> Result<Response> {
        self.send(self.request(Method::PUT, path, &[]).json(body)).await
    }

    pub async fn delete(&self, path: &[&str]) -> Result<()> {
        self.send(self.request(Method::DELETE, path, &[])).await.map(drop)
    }

    /// The server reads the list, so that its messages are the same for every client.
    pub async fn post_list<T: DeserializeOwned>(&self, route: &str, list: &List, query: Query<'_>) -> Result<T> {
        let mut bytes = Vec::new();
        let name = list.file.display();
        let read = File::open(&list.file).and_then(|file| file.take(MAX_LIST_BYTES + 1).read_to_end(&mut bytes));
        ensure!(read.with_context(|| format!("cannot read {name}"))? as u64 <= MAX_LIST_BYTES, "{name} is over 4 MiB");
        let dry_run = list.dry_run.to_string();
        let query = [query, &[("encoding", &*list.encoding), ("dry_run", &*dry_run)]].concat();
        Ok(self.send(self.request(Method::POST, &[route], &query).body(bytes)).await?.json().await?)
    }
}
