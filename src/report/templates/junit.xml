{%- macro totals(counts) -%}
tests="{{ counts.tests }}" failures="{{ counts.failures }}" errors="{{ counts.errors }}" skipped="{{ counts.skipped }}" time="{{ "{:.3}"|format(counts.seconds) }}"
{%- endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="minejudge" {{ totals(counts) }}>
{%- if !faults.is_empty() %}
  <testsuite name="verify" tests="{{ faults.len() }}" failures="{{ faults.len() }}" errors="0" skipped="0" time="0.000">
  {%- for fault in faults %}
  {%- let first_line = fault.lines().next().unwrap_or_default() %}
    <testcase name="{{ first_line }}" classname="verify" time="0.000">
      <failure type="fault" message="{{ verification::NOT_VERIFIED }}: {{ first_line }}">{{ fault }}</failure>
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endif %}
{%- for suite in suites %}
{%- let result = suite.result %}
  <testsuite name="{{ result.problem }}: {{ result.submission }}" {{ totals(suite.counts) }}>
    <properties>
      <property name="verdict" value="{{ result.verdict }}"/>
      <property name="score" value="{{ Score::of(result) }}"/>
      <property name="sandboxed" value="{{ result.is_sandboxed() }}"/>
    </properties>
  {%- for case in suite.cases.iter() %}
    <testcase name="{{ case.name }}" classname="{{ result.problem }}.{{ result.submission }}" time="{{ "{:.3}"|format(case.wall().as_secs_f64()) }}"
    {%- match case.verdict %}
    {%- when Verdict::Accepted %}/>
    {%- when Verdict::Skipped %}>
      <skipped message="{{ self::headline(case) }}"/>
    </testcase>
    {%- when Verdict::JudgeError %}>
      <error type="JE" message="{{ self::headline(case) }}">{{ self::explanation(case) }}</error>
    </testcase>
    {%- else %}>
      <failure type="{{ case.verdict }}" message="{{ self::headline(case) }}">{{ self::explanation(case) }}</failure>
    </testcase>
    {%- endmatch %}
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
