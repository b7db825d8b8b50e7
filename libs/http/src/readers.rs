//! Reads whose cost grows with what is stored, such as replaying a game. They run on a thread of their own, below the
//! priority of the one that serves moves, and whoever asks for them pays by what they cost.

use std::{cell::Cell, collections::HashMap, net::IpAddr, sync::Arc, time::Duration};

use flagfall_api::{ApiError, Code};
use flagfall_game::PlayerId;
use futures::{FutureExt, StreamExt, future::LocalBoxFuture};
use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
    time::{Instant, sleep_until, timeout},
};

/// One unit of cost is one event of a game's log. A payer has a million at once, and then 200,000 a second.
const TIME_A_UNIT: Duration = Duration::from_micros(5);
const BURST: Duration = Duration::from_secs(5);
/// Few enough to leave connections to the database for everything else.
const AT_ONCE: usize = 4;
const AT_ONCE_A_PAYER: usize = 2;
/// How long a read waits for its payer's turn, and then again for the thread.
const PATIENCE: Duration = Duration::from_secs(10);
#[cfg(target_os = "linux")]
const NICENESS: i32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Payer {
    Address(IpAddr),
    Player(PlayerId),
}

/// What one read has cost so far.
#[derive(Default)]
pub struct Cost(Cell<usize>);

impl Cost {
    pub fn add(&self, events: usize) {
        self.0.set(self.0.get() + events);
    }
}

struct Allowance {
    /// When all that has been spent will have been earned again.
    even_at: Mutex<Instant>,
    turns: Arc<Semaphore>,
}

impl Allowance {
    fn charge(&self, units: usize) {
        let mut even_at = self.even_at.lock();
        *even_at = Instant::now().max(*even_at) + TIME_A_UNIT * units.try_into().unwrap_or(u32::MAX);
    }

    async fn earned(&self) {
        loop {
            let even_at = *self.even_at.lock();
            if even_at <= Instant::now() + BURST {
                return;
            }
            sleep_until(even_at - BURST).await;
        }
    }
}

type Job = Box<dyn FnOnce() -> LocalBoxFuture<'static, ()> + Send>;

/// Without a payer a read is the site's own, and meets no limit but the thread's.
pub struct Readers {
    jobs: flume::Sender<Job>,
    allowances: Mutex<HashMap<Payer, Arc<Allowance>>>,
}

impl Readers {
    /// The thread borrows this runtime's sockets and timers, and ends when the result is dropped.
    pub fn start() -> Self {
        let (jobs, queue) = flume::bounded::<Job>(AT_ONCE);
        let runtime = Handle::current();
        let work = move || {
            // On Linux a priority is one thread's. Lowering it is always allowed, unless it is lower already.
            #[cfg(target_os = "linux")]
            rustix::process::setpriority_process(None, NICENESS).ok();
            runtime.block_on(queue.into_stream().for_each_concurrent(AT_ONCE, |job| job()));
        };
        std::thread::Builder::new().name("reads".into()).spawn(work).expect("a process can start a thread");
        Self { jobs, allowances: Mutex::default() }
    }

    /// Once begun, `read` runs to its end and is paid for, even if its caller has gone.
    pub async fn run<T: Send + 'static>(
        &self,
        payer: Option<Payer>,
        read: impl AsyncFnOnce(&Cost) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let allowance = payer.map(|payer| self.allowance(payer));
        let take_turn = async {
            let allowance = allowance.as_ref()?;
            let turn = allowance.turns.clone().acquire_owned().await.ok();
            allowance.earned().await;
            turn
        };
        let turn = timeout(PATIENCE, take_turn).await.map_err(|_| too_costly())?;
        let (sender, result) = oneshot::channel();
        let job = async move || {
            if sender.is_closed() {
                return;
            }
            let cost = Cost::default();
            let result = read(&cost).await;
            metrics::counter!("flagfall_read_events_total").increment(cost.0.get() as u64);
            allowance.inspect(|allowance| allowance.charge(cost.0.get()));
            drop(turn);
            sender.send(result).ok();
        };
        let queued = timeout(PATIENCE, self.jobs.send_async(Box::new(|| job().boxed_local()))).await;
        queued.map(drop).map_err(|_| ApiError::unavailable())?;
        result.await.map_err(|_| ApiError::unavailable())
    }

    /// For a read that another has worked out, such as a game's owner or a cache. It is paid for by its bytes.
    pub async fn meter<T: AsRef<[u8]>, E: From<ApiError>>(
        &self,
        payer: Option<Payer>,
        bytes_a_unit: usize,
        read: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let Some(allowance) = payer.map(|payer| self.allowance(payer)) else { return read.await };
        timeout(PATIENCE, allowance.earned()).await.map_err(|_| too_costly())?;
        read.await.inspect(|bytes| allowance.charge(bytes.as_ref().len() / bytes_a_unit))
    }

    /// Forgets whoever is back to a full allowance.
    pub fn tidy(&self) {
        let now = Instant::now();
        self.allowances.lock().retain(|_, it| Arc::strong_count(it) > 1 || *it.even_at.lock() > now);
    }

    fn allowance(&self, payer: Payer) -> Arc<Allowance> {
        let new = || Allowance { even_at: Mutex::new(Instant::now()), turns: Semaphore::new(AT_ONCE_A_PAYER).into() };
        self.allowances.lock().entry(payer).or_insert_with(|| Arc::new(new())).clone()
    }
}

fn too_costly() -> ApiError {
    Code::RateLimited.because("Too many reads of long games or lists at once. Wait a little, then try again.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payer(number: u128) -> Option<Payer> {
        Some(Payer::Player(PlayerId::from_entropy(number)))
    }

    #[tokio::test]
    async fn a_read_runs_on_another_thread_and_is_charged_to_its_payer_alone() {
        let readers = Readers::start();
        let read = readers.run(payer(1), async |cost| {
            cost.add(100_000_000);
            std::thread::current().id()
        });
        assert_ne!(read.await.unwrap(), std::thread::current().id());
        assert_eq!(readers.run(payer(2), async |_| 7).await, Ok(7));
        assert_eq!(readers.run(None, async |_| 7).await, Ok(7));
        tokio::time::pause();
        readers.tidy();
        assert_eq!(readers.run(payer(1), async |_| 7).await.unwrap_err().code, Code::RateLimited);
    }

    #[tokio::test(start_paused = true)]
    async fn beyond_its_allowance_a_payer_waits_for_as_long_as_its_reads_have_cost() {
        let readers = Readers::start();
        let began = Instant::now();
        let read = async || readers.meter(payer(1), 1, async { Ok::<_, ApiError>(vec![0; 200_000]) }).await.unwrap();
        for _ in 0..6 {
            read().await;
        }
        assert_eq!(began.elapsed(), Duration::ZERO);
        for _ in 0..3 {
            read().await;
        }
        assert_eq!(began.elapsed().as_secs(), 3);
    }
}
