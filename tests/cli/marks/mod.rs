//! From a platform's download to the marks that go back to it.

mod adjust;
mod again;
mod copies;
mod course;
mod importers;
mod owners;
mod unjudged;
mod uploads;
