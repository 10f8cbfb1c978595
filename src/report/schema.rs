//! The released JSON reports, schema 1. Users' scripts read these fields, so a field may be added
//! here but never renamed or removed. The values of enums such as `Verdict` are
//! spelled by their own serde attributes.

use super::view::{CaseExplanation, CaseView, ResultView};
use crate::model::*;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::convert::identity as optional;
use std::option::Option::Some as always;
use std::time::Duration;

const SCHEMA_VERSION: u32 = 1;

/// Serializes a value in the released format.
pub struct ReportJson<'a, T>(pub &'a T);

/// Defines the JSON object for a type. Each field is `always` present, `optional` (left out if it is
/// `None`) or `non_empty` (left out if it is an empty list).
macro_rules! json_object {
    ($item:ident: $type:ty => $($presence:ident $key:literal: $value:expr,)*) => {
        impl Serialize for ReportJson<'_, $type> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let ($item, mut object) = (self.0, serializer.serialize_map(None)?);
                $(if let Some(value) = $presence($value) {
                    object.serialize_entry($key, &value)?;
                })*
                object.end()
            }
        }
    };
}

fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    Some(items).filter(|items| !items.is_empty())
}

pub fn list<T>(items: &[T]) -> Vec<ReportJson<'_, T>> {
    items.iter().map(ReportJson).collect()
}

fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

fn line_comments(adjusted: Option<&ScoreAdjustment>) -> Vec<ReportJson<'_, MarkComment>> {
    let comments = adjusted.into_iter().flat_map(|adjusted| &adjusted.comments);
    comments
        .filter(|comment| comment.place().is_some())
        .map(ReportJson)
        .collect()
}

fn millis(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e5).round() / 100.0
}

/// `warnings` also holds a line for each entry of `needs_you` and `copies`, for scripts that were
/// written before those fields existed.
fn all_warnings(report: &Report) -> Vec<String> {
    let is_note = |warning: &&Warning| matches!(warning, Warning::Download(_));
    let (notes, others): (Vec<_>, Vec<_>) = report.warnings.iter().partition(is_note);
    let copies = report
        .review()
        .copies
        .iter()
        .map(|DuplicateGroup { problem, students }| {
            let students = students.join("; ");
            format!("{problem}: the same program but for comments and white space: {students}")
        });
    let needs_you = texts(&report.review().needs_you);
    [texts(&others), needs_you, copies.collect(), texts(&notes)].concat()
}

json_object! { report: Report =>
    always "schema": SCHEMA_VERSION,
    always "results": list(&report.results),
    always "warnings": all_warnings(report),
    non_empty "faults": texts(report.faults()),
    non_empty "needs_you": list(&report.review().needs_you),
    optional "changes": report.review().changes.as_deref().map(list),
    non_empty "copies": list(&report.review().copies),
    optional "mistakes": report.is_grade().then(|| list(&report.review().mistakes)),
    optional "verified": report.verification().map(VerifySummary::is_verified),
    optional "checked": report.verification().map(|summary| texts(&summary.checked)),
    optional "unchecked": report.verification().map(|summary| texts(&summary.unchecked)),
    optional "timing": report.verification().and_then(|summary| summary.timing.as_deref()).map(list),
}

json_object! { timing: ProblemTiming =>
    always "problem": &timing.problem,
    always "limit_ms": timing.limit.0.as_millis(),
    always "suggested_ms": timing.suggested.map(|time| time.0.as_millis()),
    optional "slowest_accepted": timing.slowest_accepted.as_ref().map(ReportJson),
    optional "fastest_too_slow": timing.fastest_too_slow.as_ref().map(ReportJson),
}

json_object! { measured: SolutionTime =>
    always "submission": &measured.solution,
    always "case": &measured.case,
    always "cpu_ms": millis(measured.time.0),
    always "limit_ms": measured.limit.0.as_millis(),
    always "at_least": measured.is_lower_bound,
}

json_object! { result: SubmissionResult =>
    always "submission": &result.submission,
    optional "student_id": result.student_id.as_ref(),
    always "late": result.late,
    always "problem": &result.problem,
    always "language": &result.program.language,
    always "sandboxed": result.is_sandboxed(),
    always "isolation": result.program.isolation,
    optional "worker": result.program.worker.as_ref(),
    optional "toolchain": result.program.toolchain.as_ref(),
    always "verdict": result.verdict,
    optional "fault": result.fault,
    always "score": result.score,
    always "max_score": result.max_score,
    optional "judged_score": result.adjusted.as_ref().map(|a| a.judged_score),
    optional "comment": result.adjusted.as_ref().map(ScoreAdjustment::comment),
    non_empty "line_comments": line_comments(result.adjusted.as_ref()),
    non_empty "markers": Vec::from_iter(result.adjusted.iter().flat_map(|a| &a.markers)),
    non_empty "rubric": list(&result.rubric),
    optional "code_version": result.code_version.as_ref(),
    optional "steps": result.adjusted.as_ref().map(|a| &a.steps),
    always "message": &result.message,
    optional "cause": result.cause.as_ref().map(|c| c.kind),
    optional "cause_text": result.cause.as_ref().map(|c| &c.text),
    optional "cause_at": result.cause.as_ref().and_then(|c| c.location.as_ref().map(ReportJson)),
    non_empty "notes": texts(&result.program.notes),
    non_empty "groups": list(&result.groups),
    always "cases": list(&result.cases),
    optional "fix": result.fix().map(ReportJson),
    optional "fix_tries": result.fix_search.as_ref().map(FixSearchResult::tried),
    optional "expected": result.expected.as_ref().map(ReportJson),
}

json_object! { case: CaseResult =>
    always "name": &case.name,
    always "verdict": case.verdict,
    optional "fault": case.fault,
    always "cpu_ms": millis(case.cpu()),
    always "wall_ms": millis(case.wall()),
    always "memory_kib": case.memory().0 / 1024,
    always "message": &case.message,
    optional "student_message": case.student_message.as_ref(),
    optional "credit": case.credit(),
    optional "points": case.points(),
    optional "cause": case.cause.as_ref().map(|c| c.kind),
    optional "cause_text": case.cause.as_ref().map(|c| &c.text),
    optional "cause_at": case.cause.as_ref().and_then(|c| c.location.as_ref().map(ReportJson)),
    optional "case_bytes": case.case_bytes(),
    optional "behaviour": case.behaviour(),
    optional "has_wrong_integer": case.has_wrong_integer.then_some(true),
    always "hidden": case.disclosure.hidden,
    optional "visibility": Some(case.disclosure.visibility).filter(|v| !v.is_visible()),
    optional "detail": case.detail.as_deref().map(ReportJson),
    optional "printed": case.printed.as_deref().map(ReportJson),
}

json_object! { detail: FailureDetail =>
    optional "difference": detail.difference.as_ref().map(ReportJson),
    optional "tally": detail.tally.as_ref(),
    optional "looked_for": detail.looked_for.as_ref(),
    optional "found": detail.found.as_ref(),
    optional "command": detail.command.as_ref(),
    optional "files": detail.files.as_ref(),
    optional "input": detail.input.as_ref(),
    optional "output": detail.output.as_ref(),
    optional "stderr": detail.stderr.as_ref(),
    optional "dialogue": detail.dialogue.as_ref(),
    optional "test_report": detail.test_report.as_ref(),
    non_empty "hints": texts(&detail.hints),
    optional "rerun": detail.rerun.as_ref(),
}

// The server's API gives students these fields of a result. They are read from a view, which holds only
// what a student may see.
json_object! { view: ResultView<'_> =>
    always "submission": view.submission,
    always "late": view.late,
    always "problem": view.problem,
    always "language": view.language,
    always "verdict": view.verdict,
    optional "fault": view.fault,
    always "score": view.score.points,
    always "max_score": view.score.max,
    optional "judged_score": view.adjusted.map(|a| a.judged_score),
    optional "comment": view.adjusted.map(ScoreAdjustment::comment),
    non_empty "line_comments": line_comments(view.adjusted),
    non_empty "rubric": list(view.rubric),
    optional "steps": view.adjusted.map(|a| &a.steps),
    always "message": view.message,
    optional "cause": view.cause.map(|c| c.kind),
    optional "cause_text": view.cause.map(|c| &c.text),
    optional "cause_at": view.cause.and_then(|c| c.location.as_ref().map(ReportJson)),
    non_empty "notes": texts(view.notes),
    non_empty "groups": list(view.groups),
    always "cases": list(&view.cases),
}

json_object! { case: CaseView<'_> =>
    always "name": case.name,
    always "verdict": case.verdict,
    optional "cpu_ms": case.run.map(|run| millis(run.cpu)),
    optional "wall_ms": case.run.map(|run| millis(run.wall)),
    optional "memory_kib": case.run.map(|run| run.memory_kib),
    always "message": case.explanation.message,
    optional "cause": case.explanation.cause.map(|c| c.kind),
    optional "cause_text": case.explanation.cause.map(|c| &c.text),
    optional "cause_at": case.explanation.cause.and_then(|c| c.location.as_ref().map(ReportJson)),
    always "hidden": case.is_hidden,
    optional "detail": Some(&case.explanation).filter(|it| case.verdict.is_failure() && !it.is_empty()).map(ReportJson),
}

impl Serialize for ReportJson<'_, CaseExplanation<'_>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (detail, mut object) = (self.0, serializer.serialize_map(None)?);
        if let Some(diff) = detail.diff {
            object.serialize_entry("difference", &ReportJson(diff))?;
        }
        let excerpts = detail.excerpts.iter().map(|it| (it.key, it.text));
        for (key, text) in excerpts.chain(detail.tally.map(|text| ("tally", text))) {
            object.serialize_entry(key, text)?;
        }
        if let Some(hints) = non_empty(texts(&detail.hints)) {
            object.serialize_entry("hints", &hints)?;
        }
        object.end()
    }
}

json_object! { item: RubricScore =>
    always "name": &item.name,
    always "points": item.points,
    always "score": item.score,
}

json_object! { comment: MarkComment =>
    always "file": &comment.file,
    always "line": comment.line,
    always "comment": &comment.text,
    optional "change": comment.change,
}

json_object! { diff: OutputDiff =>
    always "line": diff.line,
    always "column": diff.column,
    always "rows": list(&diff.rows),
}

json_object! { row: DiffRow =>
    always "side": row.side,
    always "line": row.line,
    always "spans": list(&row.spans),
}

json_object! { span: DiffSpan =>
    always "text": &span.text,
    always "marked": span.marked,
}

json_object! { change: EditedLine =>
    always "file": &change.file,
    always "line": change.line,
    always "before": &change.before,
    always "after": &change.after,
}

json_object! { location: SourceLocation =>
    always "file": &location.file,
    always "line": location.line,
}

json_object! { printed: CapturedOutput =>
    always "stdout": &printed.stdout,
    always "stderr": &printed.stderr,
    optional "file": printed.file.as_ref(),
}

json_object! { group: GroupResult =>
    always "name": &group.name,
    always "verdict": group.verdict,
    always "score": group.score,
    always "max_score": group.max_score,
    always "hidden": group.hidden,
    always "message": &group.message,
}

json_object! { expected: ExpectationCheck =>
    always "met": expected.met,
    always "message": &expected.message,
}

json_object! { item: AttentionItem =>
    always "submission": &item.submission,
    always "problem": &item.problem,
    always "message": &item.message,
    optional "adjustment": item.adjustment.as_ref(),
}

json_object! { change: ScoreChange =>
    always "submission": &change.submission,
    always "problem": &change.problem,
    always "before": change.before,
    always "after": change.after,
    always "cases": list(&change.cases),
    always "reason": &change.reason,
}

json_object! { change: CaseChange =>
    always "name": &change.name,
    always "before": change.before,
    always "after": change.after,
}

json_object! { copies: DuplicateGroup =>
    always "problem": &copies.problem,
    always "students": &copies.students,
}

json_object! { mistake: MistakeGroup =>
    always "problem": &mistake.problem,
    always "summary": &mistake.summary,
    always "students": &mistake.students,
    always "example": &mistake.example,
    always "verdict": mistake.verdict,
    optional "cause": mistake.cause,
    optional "case": mistake.case.as_ref(),
    optional "like": mistake.like.as_ref(),
    optional "starter_code": mistake.is_starter_code.then_some(true),
    optional "fix": mistake.fix.as_ref().map(ReportJson),
}

json_object! { audit: AuditReport =>
    always "schema": SCHEMA_VERSION,
    always "seed": audit.seed,
    always "problems": list(&audit.problems),
    always "findings": list(&audit.findings),
    always "proposed": list(&audit.proposed),
    always "warnings": &audit.warnings,
}

json_object! { audited: AuditedProblem =>
    always "problem": &audited.problem,
    always "accepted": audited.accepted,
    always "inputs": audited.inputs,
    always "mutated": audited.mutated,
    optional "mutants": audited.mutants.as_ref().map(ReportJson),
}

json_object! { mutants: MutantAuditTotals =>
    always "total": mutants.total(),
    always "killed": mutants.killed,
    always "exposed": mutants.exposed,
    always "unexposed": mutants.survivors.len(),
}

json_object! { finding: AuditFinding =>
    always "problem": &finding.problem,
    always "submission": &finding.submission,
    always "verdict": finding.verdict,
    always "input": &finding.case.input,
    always "expected": &finding.case.expected,
    always "validated": finding.case.validated,
    always "beyond_cases": finding.case.beyond_cases,
    always "message": &finding.message,
    optional "cause": finding.cause.as_ref().map(|c| c.kind),
    optional "cause_text": finding.cause.as_ref().map(|c| &c.text),
    optional "cause_at": finding.cause.as_ref().and_then(|c| c.location.as_ref().map(ReportJson)),
    optional "mutant": finding.mutant.as_ref().map(ReportJson),
}

json_object! { proposed: ProposedCase =>
    always "problem": &proposed.problem,
    always "input": &proposed.case.input,
    always "expected": &proposed.case.expected,
    always "validated": proposed.case.validated,
    always "beyond_cases": proposed.case.beyond_cases,
    always "exposes": &proposed.exposes,
    optional "saved": proposed.saved.as_ref(),
}
