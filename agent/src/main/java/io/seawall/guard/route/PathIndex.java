package io.seawall.guard.route;

import java.util.Arrays;

/**
 * A tree of how policies' paths begin, so that a call meets only the policies that can match it.
 */
final class PathIndex {
  static final int NONE = Integer.MAX_VALUE;

  /** Past these, a policy is filed under a shorter start, so that more calls meet it. */
  private static final int MOST_NODES = 100_000;

  private static final int LONGEST_START = 200;

  private final Node root = new Node();
  private int nodes;

  /** Takes the positions in ascending order. */
  void add(String start, int position) {
    Node node = root;
    for (int i = 0; i < Math.min(start.length(), LONGEST_START); i++) {
      int branch = node.letters.indexOf(start.charAt(i));
      if (branch < 0 && nodes == MOST_NODES) {
        break;
      }
      nodes += branch < 0 ? 1 : 0;
      node = branch < 0 ? node.addBranch(start.charAt(i)) : node.branches[branch];
    }
    node.addPosition(position);
  }

  /** The lowest position from {@code from} on that may have a start of this path, or NONE. */
  int next(String path, int from) {
    int lowest = NONE;
    Node node = root;
    for (int i = 0; ; i++) {
      lowest = Math.min(lowest, node.positionFrom(from));
      int branch = lowest == from || i == path.length() ? -1 : node.letters.indexOf(path.charAt(i));
      if (branch < 0) {
        return lowest;
      }
      node = node.branches[branch];
    }
  }

  private static final class Node {
    private static final Node[] NO_BRANCHES = {};
    private static final int[] NO_POSITIONS = {};

    /** The characters that lead on from here, and the branch behind each. */
    String letters = "";

    Node[] branches = NO_BRANCHES;
    private int[] positions = NO_POSITIONS;
    private int count;

    Node addBranch(char letter) {
      letters += letter;
      branches = Arrays.copyOf(branches, letters.length());
      branches[branches.length - 1] = new Node();
      return branches[branches.length - 1];
    }

    void addPosition(int position) {
      if (count == 0 || positions[count - 1] != position) {
        positions = count < positions.length ? positions : Arrays.copyOf(positions, 2 * count + 1);
        positions[count++] = position;
      }
    }

    int positionFrom(int from) {
      int found = Arrays.binarySearch(positions, 0, count, from);
      int index = found >= 0 ? found : -found - 1;
      return index < count ? positions[index] : NONE;
    }
  }
}
