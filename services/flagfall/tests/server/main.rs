//! The real binary and the real services, driven from outside. It is one test binary, because each costs a link.
//!
//! Tests of a cluster need the one that `deploy/with-cluster` starts.

#[macro_use]
mod harness;

mod access;
mod accounts;
mod adapters;
mod admin;
mod analyst;
mod backup;
mod cells;
mod club;
mod conduct;
mod console;
mod correspondence;
mod delay;
mod failover;
mod fair_play;
mod folder;
mod format_level;
mod journal;
mod lag;
mod lichess;
mod limits;
mod lobby;
mod mail;
mod members;
mod members_only;
mod moderation;
mod openapi;
mod operating;
mod privacy;
mod provider;
mod puzzles;
mod queue;
mod races;
mod ratings;
mod recovery;
mod released;
mod sign_in;
mod social;
mod tls;
mod tournaments;
mod trf;
mod variants;
mod watching;
