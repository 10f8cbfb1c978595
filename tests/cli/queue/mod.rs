//! Judging through a queue on a real nats-server. Each test starts its own server on a separate
//! loopback port.

mod cluster;
mod credentials;
mod errors;
mod marks;
mod recovery;
mod serve;
