package io.seawall.it.twin;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.twin.app.Cue;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;

/** The server's side of one case. To the agent it is a new destination. */
interface Stage extends Closeable {
  /** What the scenario's constructor takes. */
  List<String> arguments() throws IOException, InterruptedException;

  /** Has the calls go through a proxy. To be called before {@link #arguments}. */
  FaultProxy proxy() throws IOException;

  void answer(Cue cue) throws Exception;

  /** What the server received or stored, once it has gone quiet. */
  List<String> witness() throws Exception;

  /** Each order that the server received or stored, as often as it did. */
  List<String> orders() throws Exception;

  /** Replaces the ports and names that differ from stage to stage. */
  String anonymise(String text);

  /** Gives up quietly, since the comparison will show what did not happen. */
  static void await(Callable<Boolean> condition) {
    Eventually.within(10_000, condition);
  }
}
