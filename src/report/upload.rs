//! Writes the filled-in roster for Canvas or Moodle. It uses commas and UTF-8, which every version
//! of both importers reads.

use crate::model::Report;
use std::io::{self, Write};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let Some(upload) = &report.review().upload else {
        let reason = "only `grade` writes a sheet for Canvas or Moodle";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
    };
    let mut sheet = csv::Writer::from_writer(Vec::new());
    for row in &upload.rows {
        sheet.write_record(row)?;
    }
    if upload.has_bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    out.write_all(&sheet.into_inner().map_err(|error| error.into_error())?)
}
