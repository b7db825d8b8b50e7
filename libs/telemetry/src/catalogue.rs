//! Every metric, with the role that keeps it and what it means.
//!
//! Each exists from the start of its process, because Prometheus cannot see the first rise of a counter that appears
//! only when it rises, and the first takeover is the one that matters. No label takes a value that a client chooses.

use metrics::{Label, counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram};

use self::{
    Kind::{CellsCounter, CellsHistogram, Counter, CounterBy, Gauge, Histogram, OwnGauge},
    Role::{Analyst, Fanout, Gateway, Matchmaker, Shard, Standalone},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Standalone,
    Gateway,
    Shard,
    Matchmaker,
    Fanout,
    Analyst,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Standalone => "standalone",
            Gateway => "gateway",
            Shard => "shard",
            Matchmaker => "matchmaker",
            Fanout => "fanout",
            Analyst => "analyst",
        }
    }
}

enum Kind {
    Counter,
    /// With a label, and those of its values that an alert or a graph needs from the start.
    CounterBy(&'static str, &'static [&'static str]),
    Gauge,
    /// Its keeper sets it on starting, if this process has one.
    OwnGauge,
    Histogram,
    /// Only a site of several cells has these.
    CellsCounter,
    CellsHistogram,
}

const ALL: &[Role] = &[Gateway, Shard, Matchmaker, Fanout, Analyst];
const ACROSS_CELLS: &[Role] = &[Gateway, Matchmaker, Fanout, Analyst];
const UNAVAILABLE: Kind = CounterBy("code", &["unavailable"]);

#[rustfmt::skip]
const METRICS: &[(&str, Kind, &[Role], &str)] = &[
    ("flagfall_build_info", OwnGauge, ALL, "Always 1, with the role and the version"),
    ("flagfall_ready", Gauge, ALL, "1 while /readyz says ready"),
    ("flagfall_database_up", Gauge, ALL, "1 while the database commits, which takes its synchronous standby too"),
    ("flagfall_database_synchronous", OwnGauge, ALL, "1 if Postgres is set to wait for a standby"),
    ("flagfall_directory_up", OwnGauge, ACROSS_CELLS, "On a site of several cells, 1 while the directory answers"),
    ("flagfall_cell_up", OwnGauge, ACROSS_CELLS, "For each cell, 1 while its database answers"),
    ("flagfall_cell_open", OwnGauge, ACROSS_CELLS, "For each cell, 1 while it may get new games"),
    ("flagfall_cell_draining", OwnGauge, ACROSS_CELLS, "For each cell, 1 while the operator keeps new games from it"),
    ("flagfall_games_placed_total", CellsCounter, &[Gateway, Matchmaker], "New games, by cell"),
    ("flagfall_far_move_seconds", CellsHistogram, &[Gateway], "As flagfall_move_seconds, for games in other cells"),
    ("flagfall_kafka_up", OwnGauge, &[Shard, Fanout], "1 while Kafka can be used"),
    ("flagfall_redis_up", OwnGauge, ALL, "1 while Redis takes this process's writes"),
    ("flagfall_spans_dropped_total", Counter, ALL, "Spans that the collector did not take"),
    ("flagfall_sockets", OwnGauge, &[Gateway, Fanout], "Open sockets, of players, lobbies or spectators"),
    ("flagfall_http_errors_total", UNAVAILABLE, &[Gateway, Fanout], "Refused requests and sockets, by error code"),
    ("flagfall_read_events_total", Counter, &[Gateway, Fanout], "Events of stored games that were replayed for readers"),
    ("flagfall_move_seconds", Histogram, &[Gateway], "From a move's arrival at the gateway to its committed answer"),
    ("flagfall_moves_refused_total", UNAVAILABLE, &[Gateway], "Refused moves, by error code"),
    ("flagfall_admin_guesses_total", Counter, &[Gateway], "Requests with a wrong admin token"),
    ("flagfall_mails_total", CounterBy("outcome", &["sent", "failed"]), &[Gateway], "Mails offered to the mail server"),
    ("flagfall_backup_late", Gauge, &[Gateway], "1 while a scheduled backup is over an hour late"),
    ("flagfall_journal_searches_total", Counter, &[Gateway], "Reads of a running game whose shard did not answer"),
    ("flagfall_router_pending", Gauge, &[Gateway, Matchmaker], "Requests that wait for a shard's answer"),
    ("flagfall_commit_seconds", Histogram, &[Shard], "How long the database took over a batch"),
    ("flagfall_commit_events", Histogram, &[Shard], "Events in a batch"),
    ("flagfall_checkpoints_total", Counter, &[Shard], "Whole logs written, in place of what the journal had of them"),
    ("flagfall_clock_credit_ms_total", CounterBy("cause", &["outage", "stall", "gateway"]), &[Shard],
        "Time given back to players' clocks, by cause"),
    ("flagfall_shard_games", Gauge, &[Shard], "Games in memory"),
    ("flagfall_shard_partitions", Gauge, &[Shard], "Partitions owned, of 256"),
    ("flagfall_shard_backlog", Gauge, &[Shard], "Games that wait for a commit"),
    ("flagfall_shard_stall_ms_total", Counter, &[Shard], "Time in which the shard's loop did not run"),
    ("flagfall_shard_takeovers_total", Counter, &[Shard], "Shards that this one found dead and deposed"),
    ("flagfall_shard_rejoins_total", Counter, &[Shard], "Times that this shard dropped its games and joined again"),
    ("flagfall_shard_asides_total", Counter, &[Shard], "Times that it gave its games up, being out of a gateway's reach"),
    ("flagfall_link_refused_total", Counter, &[Shard], "Links refused for want of the cluster's token or certificate"),
    ("flagfall_snapshot_failures_total", Counter, &[Shard], "Batches whose snapshots did not reach Redis in time"),
    ("flagfall_snapshots_refused_total", Counter, &[Shard], "Snapshots that disagreed with the log, and were ignored"),
    ("flagfall_bus_dropped_total", Counter, &[Shard], "Records that Kafka did not take"),
    ("flagfall_match_seconds", Histogram, &[Matchmaker], "From joining the queue to having a game"),
    ("flagfall_tournaments_active", Gauge, &[Matchmaker], "Tournaments with a game running or a step due"),
    ("flagfall_tournament_pairing_seconds", Histogram, &[Gateway, Matchmaker], "Time to pair a round"),
    ("flagfall_queue_entries", Gauge, &[Matchmaker], "Players who wait in this matchmaker's pools"),
    ("flagfall_games_settled_total", Counter, &[Matchmaker], "Ended games whose results have been counted"),
    ("flagfall_retention_deleted_total", Counter, &[Matchmaker], "Rows deleted because their retention period ended"),
    ("flagfall_analyses_total", CounterBy("outcome", &["done", "given_up"]), &[Analyst], "Games that an analyst has dealt with"),
    ("flagfall_fanout_lag_seconds", Histogram, &[Fanout], "From when an event may be shown until it is sent"),
    ("flagfall_fanout_games", Gauge, &[Fanout], "Games that are being watched"),
    ("flagfall_fanout_partitions", OwnGauge, &[Fanout], "Kafka partitions that it reads"),
    ("flagfall_fanout_loads_total", Counter, &[Fanout], "Games loaded for a first spectator"),
    ("flagfall_fanout_skips_total", Counter, &[Fanout], "Times that it stayed behind on the topic, and skipped to its end"),
    ("flagfall_fanout_resyncs_total", Counter, &[Fanout], "Times that a slow spectator was sent a fresh state"),
];

pub(crate) fn register(role: Role) {
    for (name, kind, _, help) in METRICS.iter().filter(|metric| role == Standalone || metric.2.contains(&role)) {
        let name = *name;
        let help = *help;
        match kind {
            Counter | CounterBy(..) | CellsCounter => describe_counter!(name, help),
            Gauge | OwnGauge => describe_gauge!(name, help),
            Histogram | CellsHistogram => describe_histogram!(name, help),
        }
        match *kind {
            Counter => drop(counter!(name)),
            CounterBy(label, values) => {
                values.iter().for_each(|&value| drop(counter!(name, vec![Label::new(label, value)])));
            }
            Gauge => drop(gauge!(name)),
            OwnGauge | CellsCounter | CellsHistogram => {}
            Histogram => drop(histogram!(name)),
        }
    }
    gauge!("flagfall_build_info", "role" => role.name(), "version" => env!("CARGO_PKG_VERSION")).set(1);
}
