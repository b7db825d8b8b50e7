//! Takes hosts of a replicated store away, and finds out from when the cluster could have played again.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use super::LocalCluster;

/// For commits to be left waiting for the standbys.
const BEFORE_THE_CRASH: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// With a blow of `local-cluster strike`. A standby is promoted.
    Primary {
        blow: &'static str,
    },
    /// Patroni starts the same primary again.
    Crash,
    Switchover,
    Standbys,
    StandbysThenPrimary,
    KafkaLeader,
}

impl Loss {
    /// It lasts until the cluster is healed, which is due when this returns. Gives the Unix milliseconds from which
    /// play could resume, unless that takes the healing.
    pub async fn inflict(self, cluster: &LocalCluster, absence: Duration, victim: &mut String) -> Result<Option<u64>> {
        let mut order = async |verb: &str, arguments: &[&str]| {
            let report = cluster.order(verb, arguments).await?;
            if !report.victims.is_empty() {
                *victim = report.victims.join(",");
            }
            anyhow::Ok(report)
        };
        let back_at_ms = match self {
            Self::Primary { blow } => {
                order("strike", &["primary", blow]).await?;
                let promotion = order("promote", &[]).await?;
                // The one that is left of a pair cannot commit.
                promotion.writable_at_ms.and(promotion.promoted_at_ms)
            }
            Self::Crash => return order("strike", &["primary", "crash"]).await.map(|_| None),
            Self::Switchover => order("switchover", &[]).await?.promoted_at_ms,
            Self::Standbys => order("strike", &["standbys", "kill"]).await.map(|_| None)?,
            Self::StandbysThenPrimary => {
                order("strike", &["standbys", "kill"]).await?;
                sleep(BEFORE_THE_CRASH).await;
                // A restart lets every reader see the commits that were waiting, and the promotion then loses them.
                order("strike", &["primary", "crash"]).await?;
                sleep(absence).await;
                order("strike", &["primary", "kill"]).await?;
                order("promote", &[]).await?.writable_at_ms
            }
            Self::KafkaLeader => order("strike", &["kafka-leader", "kill"]).await.map(|_| None)?,
        };
        sleep(absence).await;
        Ok(back_at_ms)
    }
}
