//! JSON, JUnit, CSV and Gradescope, each read back by a parser.

use super::*;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

fn gradescope(results: &[SubmissionResult]) -> Value {
    serde_json::from_str(&render(ReportFormat::Gradescope, grade(), results)).unwrap()
}

#[test]
fn json_keeps_unknown_scores_null_and_ends_its_line() {
    let text = render(ReportFormat::Json, grade(), &small_class());
    assert!(text.starts_with("{\n  \"schema\": 1,") && text.ends_with("}\n"));
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(report["results"][3].get("score"), Some(&Value::Null));
    assert_eq!(report["results"][0]["cases"][1]["verdict"], "WA");
}

#[test]
fn junit_has_a_testcase_for_each_case_and_each_result_without_any() {
    let mut results = small_class();
    results[1].cases[1] = CaseResult::not_run("2", Verdict::Skipped, "");
    let text = render(ReportFormat::Junit, grade(), &results);
    let document = roxmltree::Document::parse(&text).unwrap();
    let tagged = |tag| document.descendants().filter(move |n| n.has_tag_name(tag));
    for (tag, attribute, count) in [
        ("testcase", "tests", 9),
        ("failure", "failures", 3),
        ("error", "errors", 1),
        ("skipped", "skipped", 1),
    ] {
        assert_eq!(tagged(tag).count(), count, "{tag}");
        let declared = document.root_element().attribute(attribute);
        assert_eq!(declared, Some(count.to_string().as_str()));
    }
    let failure = tagged("failure").next().unwrap();
    assert_eq!(failure.attribute("type"), Some("WA"));
    assert!(failure.text().unwrap().contains("+ 1 | 지뢰밭1\n"));
}

#[test]
fn the_gradebook_has_a_bom_composed_hangul_and_no_zero_for_unknown() {
    let mut results = small_class();
    for result in &mut results {
        result.submission = result.submission.nfd().collect();
    }
    let expected = "\u{feff}\
student,id,late,mines,mines verdict,clicks,clicks verdict,total,max_total\r
학생하나,2024001,late,50,WA,100,AC,150,200\r
student-02,,,100,AC,,JE,,200\r
student-03,,,0,CE,0,MISSING,0,200\r
";
    assert_eq!(render(ReportFormat::Csv, grade(), &results), expected);
}

#[test]
fn csv_of_a_run_has_a_row_for_each_case() {
    let text = render(ReportFormat::Csv, run(), &small_class());
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 9);
    assert_eq!(
        rows[0],
        vec!["학생하나", "mines", "1", "AC", "1.5", "2", "3072", ""]
    );
    assert_eq!(&rows[7][7], "a.cpp:1: error\n  int x\n");
}

#[test]
fn markdown_has_the_gradebook_or_the_explanations() {
    let class = render(ReportFormat::Markdown, grade(), &small_class());
    assert!(class.contains("| `학생하나` | `2024001` | 50 WA (late) | 100 AC | 150/200 |\n"));
    assert!(class.contains("| 100 AC | ? JE | ?/200 |\n"));
    let run = render(ReportFormat::Markdown, run(), &small_class());
    assert!(run.contains("### WA `2`\n\n```text\nWA 2: wrong answer\n"));
}

#[test]
fn gradescope_sums_the_problems_of_one_submission() {
    let results = gradescope(&small_class()[..2]);
    assert_eq!(results["score"], 150.0);
    assert_eq!(results["output_format"], "text");
    let tests = results["tests"].as_array().unwrap();
    let statuses: Value = tests.iter().map(|test| test["status"].clone()).collect();
    assert_eq!(statuses, json!(["passed", "failed", "passed", "passed"]));

    let uncompiled = gradescope(&small_class()[4..]);
    assert_eq!(uncompiled["score"], 0.0);
    assert!(
        uncompiled["tests"][0]["output"]
            .to_string()
            .contains("a.cpp:1: error")
    );
}

#[test]
fn gradescope_gets_no_score_at_all_when_one_is_unknown() {
    let results = gradescope(&small_class()[2..4]);
    assert!(!results.to_string().contains("\"score\""));
    assert!(results["output"].as_str().unwrap().starts_with("NO SCORE"));
}

#[test]
fn gradescope_refuses_to_mix_students() {
    let (report, mut out) = (Report::new(grade(), small_class()), Vec::new());
    assert!(crate::report::gradescope::write(&report, &mut out).is_err());
    assert!(out.is_empty());
}
