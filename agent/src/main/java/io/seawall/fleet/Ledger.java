package io.seawall.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.seawall.jvm.OwnClasses;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** The fleet's state in Redis, which {@code ledger.lua} keeps. */
public final class Ledger {
  /** A beat takes Redis time for each limit. Any further one is split evenly. */
  static final int MOST_LIMITS = 100;

  /** Redis sums whole thousandths, so that no rounding error piles up. */
  private static final double SCALE = 1000;

  /** Runs a script. */
  public interface Store {
    List<String> eval(String script, List<String> keys, List<String> args) throws IOException;
  }

  /** What one beat learnt. */
  static final class Answer {
    int replicas;

    /** Whether some replica has missed its beats, and is not yet taken for dead. */
    boolean anyIsSilent;

    /** Whether Redis was empty or out of reach so lately that replicas may be missing. */
    boolean isSettling;

    boolean knewThisReplica;
    final List<Lease> leases = new ArrayList<>();
  }

  private final Store store;
  private final List<String> keys;
  private final String replica;
  private final String script;

  Ledger(Store store, String fleet, String replica) {
    this.store = store;
    this.replica = replica;
    keys = Arrays.asList("seawall:{" + fleet + "}:leases", "seawall:{" + fleet + "}:beats");
    try (InputStream in = OwnClasses.LOADER.getResourceAsStream("io/seawall/fleet/ledger.lua")) {
      script = new String(OwnClasses.readAll(requireNonNull(in)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Answer exchange(List<Claim> claims) throws IOException {
    List<String> args = new ArrayList<>(Arrays.asList(replica, "" + MOST_LIMITS));
    for (Claim claim : claims) {
      args.add(claim.share.id);
      args.add(claim.wanted ? "1" : "0");
      for (double value : new double[] {claim.size, claim.rate, claim.level}) {
        args.add(Double.toString(value));
      }
      for (long value : new long[] {claim.paid, claim.spent, claim.need, claim.ask, claim.using}) {
        args.add(Long.toString(value));
      }
      Demand demand = claim.demand;
      for (double value :
          new double[] {demand.current, demand.recent, demand.greedy, demand.modest}) {
        args.add(Long.toString(Math.round(value * SCALE)));
      }
    }
    return read(store.eval(script, keys, args).iterator());
  }

  private static Answer read(Iterator<String> reply) {
    Answer answer = new Answer();
    answer.replicas = (int) number(reply);
    answer.anyIsSilent = number(reply) > 0;
    answer.isSettling = number(reply) > 0;
    answer.knewThisReplica = number(reply) > 0;
    while (reply.hasNext()) {
      answer.leases.add(
          new Lease(
              reply.next(),
              number(reply),
              number(reply),
              number(reply),
              number(reply),
              (long) number(reply),
              new Demand(sum(reply), sum(reply), sum(reply), sum(reply))));
    }
    return answer;
  }

  private static double sum(Iterator<String> reply) {
    return number(reply) / SCALE;
  }

  private static double number(Iterator<String> reply) {
    return Double.parseDouble(reply.next());
  }
}
