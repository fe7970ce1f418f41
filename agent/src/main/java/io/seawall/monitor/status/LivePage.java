package io.seawall.monitor.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Timeline;
import io.seawall.monitor.report.Traffic;
import java.io.PrintWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The status page of a running JVM, with the last ten minutes as plots. It refreshes itself. */
public final class LivePage {
  /**
   * A reload would put the browser's error page in the place of the last view when the JVM stops
   * answering, and would drop the selection of someone who copies a name.
   */
  private static final String SCRIPT =
      "async function refresh(){"
          + "const lost=document.getElementById('lost');"
          + "try{if(!document.hidden&&getSelection().isCollapsed){"
          + "const answer=await fetch(location.href,{signal:AbortSignal.timeout(10000)});"
          + "const next=new DOMParser().parseFromString(await answer.text(),'text/html').querySelector('main');"
          + "const left=document.querySelector('.wide')?.scrollLeft;"
          + "document.querySelector('main').replaceChildren(...next.childNodes);"
          + "document.querySelector('.wide')?.scrollTo(left??0,0);"
          + "lost.hidden=true}}"
          + "catch(failure){lost.hidden=false}"
          + "setTimeout(refresh,5000)}"
          + "setTimeout(refresh,5000)";

  /** Its own style and script, and requests for itself. Nothing else may run or load. */
  public static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; style-src "
          + hashOf(Html.STYLE)
          + "; script-src "
          + hashOf(SCRIPT)
          + "; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private static final int STEPS_IN_A_MINUTE = 60 / Timeline.STEP_SECONDS;

  private LivePage() {}

  public static void print(Report report, Map<Traffic, Timeline> timelines, PrintWriter out) {
    Html html = new Html(out);
    html.begin();
    html.markup("<script>" + SCRIPT + "</script>");
    html.markup("<p id=lost class=notice role=alert hidden>The JVM has stopped giving this page.");
    html.markup(" What follows is stale.</p><main>");
    StatusPage page = new StatusPage(new Overview(report), html);
    page.top();
    List<Card> cards = new ArrayList<>();
    timelines.forEach((traffic, timeline) -> cards.add(new Card(traffic, timeline, report)));
    cards.removeIf(Card::isIdle);
    cards.sort(Card.WORST_FIRST);
    html.element("h2", "The last ten minutes");
    if (cards.isEmpty()) {
      html.element("p", "quiet", "No calls.");
    }
    html.markup("<div class=cards>");
    cards.forEach(card -> card.print(html));
    html.markup("</div>");
    page.totals();
    html.markup("</main></html>\n");
  }

  private static String hashOf(String source) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
    } catch (NoSuchAlgorithmException inEveryJdk) {
      throw new IllegalStateException(inEveryJdk);
    }
  }

  /** One destination under one policy. */
  private static final class Card {
    static final Comparator<Card> WORST_FIRST =
        Comparator.comparing((Card card) -> card.isBlocked)
            .thenComparingLong(card -> card.lateTrouble)
            .thenComparingLong(card -> card.failures + card.refusals)
            .thenComparingLong(card -> card.calls)
            .reversed();

    final Traffic traffic;
    final Timeline timeline;
    final long calls;
    final long failures;
    final long refusals;

    /** The failures and refusals of the last minute. */
    final long lateTrouble;

    /** Whether its breaker is not closed, or a call to it is stuck. */
    final boolean isBlocked;

    Card(Traffic traffic, Timeline timeline, Report report) {
      this.traffic = traffic;
      this.timeline = timeline;
      calls = sum(timeline.calls, Timeline.STEPS);
      failures = sum(timeline.failures, Timeline.STEPS);
      refusals = sum(timeline.refusals, Timeline.STEPS);
      lateTrouble =
          sum(timeline.failures, STEPS_IN_A_MINUTE) + sum(timeline.refusals, STEPS_IN_A_MINUTE);
      isBlocked =
          traffic.breaker.contains("open")
              || (waiting() > 0
                  && report.waiting.stream()
                      .anyMatch(
                          group ->
                              WaitingSection.isStuck(group)
                                  && group.destination.equals(traffic.destination)));
    }

    boolean isIdle() {
      return calls + failures + refusals + waiting() == 0 && !isBlocked;
    }

    void print(Html html) {
      html.markup(isBlocked || lateTrouble > 0 ? "<section class=troubled>" : "<section>");
      html.element("h3", Overview.title(traffic));
      html.element(
          "p",
          Overview.number(calls)
              + (calls == 1 ? " call, " : " calls, ")
              + Overview.number(failures)
              + " failed, "
              + Overview.number(refusals)
              + " refused"
              + (traffic.breaker.isEmpty() ? "" : "; breaker " + traffic.breaker));
      html.markup(TimelinePlot.of(timeline) + "</section>\n");
    }

    private long waiting() {
      return traffic.gauge(Gauge.WAITING_CALLS);
    }

    private static long sum(int[] series, int lastSteps) {
      return Arrays.stream(series, series.length - lastSteps, series.length).asLongStream().sum();
    }
  }
}
