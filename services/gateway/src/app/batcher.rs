//! Turns many requests for the same query into one, so that a crowd that arrives at once costs few round trips.

use std::time::Duration;

use flagfall_api::ApiError;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

use super::error::Result;

const MAX_BATCH: usize = 500;
/// Planning a query costs the database as much as dozens of its questions.
const CROWDS_WAIT: Duration = Duration::from_millis(10);
const MAX_WAITING: usize = 50_000;

type Call<Q, A> = (Q, oneshot::Sender<Result<A>>);

pub struct Batcher<Q, A>(mpsc::Sender<Call<Q, A>>);

impl<Q: Send + 'static, A: Send + 'static> Batcher<Q, A> {
    /// `answer` gives one answer for each question, in order. A batch is whatever came while the one before it ran,
    /// and only after one with several questions does the next wait to fill.
    pub fn new<C, F>(context: C, answer: impl Fn(C, Vec<Q>) -> F + Send + 'static) -> Self
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<Vec<A>>> + Send,
    {
        let (sender, mut calls) = mpsc::channel::<Call<Q, A>>(MAX_WAITING);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while calls.recv_many(&mut batch, MAX_BATCH).await > 0 {
                let next = (2..MAX_BATCH).contains(&batch.len()).then(|| Instant::now() + CROWDS_WAIT);
                let (questions, askers): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
                match answer(context.clone(), questions).await {
                    Ok(answers) => askers.into_iter().zip(answers).for_each(|(asker, it)| drop(asker.send(Ok(it)))),
                    Err(error) => {
                        // Those behind would each wait as long for the same failure.
                        let behind = std::iter::from_fn(|| calls.try_recv().ok()).map(|(_, asker)| asker);
                        askers.into_iter().chain(behind).for_each(|asker| drop(asker.send(Err(error.clone()))));
                    }
                }
                if let Some(next) = next {
                    sleep_until(next).await;
                }
            }
        });
        Self(sender)
    }

    pub async fn ask(&self, question: Q) -> Result<A> {
        let (asker, answer) = oneshot::channel();
        self.0.try_send((question, asker)).map_err(|_| ApiError::unavailable())?;
        answer.await.unwrap_or_else(|_| Err(ApiError::unavailable().into()))
    }
}
