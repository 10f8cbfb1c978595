//! From a platform's download to the marks that go back to it.

mod course;
mod owners;
mod unjudged;
