//! Judging behind a real nats-server, which each test starts on a loopback port of its own.

mod cluster;
mod credentials;
mod errors;
mod marks;
