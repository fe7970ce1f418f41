package com.example.legacy;

import com.example.legacy.billing.Billing;
import com.example.legacy.catalog.Catalog;
import com.example.legacy.orders.Orders;
import com.example.legacy.reports.Reports;
import java.io.IOException;
import java.sql.SQLException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.commons.dbcp2.BasicDataSource;

/** Answers /DEPARTMENT/ARGUMENT with the department's result, or with 500 and what it threw. */
public final class FrontServlet extends HttpServlet {
  private final String partner = System.getProperty("partner.url");
  private final BasicDataSource pool = newPool();
  private final Catalog catalog = new Catalog(partner);
  private final Billing billing = new Billing(partner);
  private final Orders orders = new Orders(pool);
  private final Reports reports = new Reports(pool);

  private static BasicDataSource newPool() {
    BasicDataSource pool = new BasicDataSource();
    pool.setDriverClassName("org.postgresql.Driver");
    pool.setUrl(System.getProperty("database.url"));
    pool.setUsername(System.getProperty("database.user"));
    pool.setPassword(System.getProperty("database.password"));
    return pool;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String[] path = request.getPathInfo().split("/", 3);
    response.setContentType("text/plain;charset=UTF-8");
    try {
      response.getWriter().print(call(path[1], path[2]));
    } catch (IOException | RuntimeException failure) {
      response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        response.getWriter().print((cause == failure ? "" : " <- ") + cause);
      }
    }
  }

  private String call(String department, String argument) throws IOException {
    switch (department) {
      case "catalog":
        return catalog.look(argument);
      case "billing":
        return billing.fetch(argument);
      case "orders":
        return orders.place(Double.parseDouble(argument));
      case "reports":
        return reports.countOrders(Double.parseDouble(argument));
      default:
        throw new IllegalArgumentException(department);
    }
  }

  @Override
  public void destroy() {
    try {
      billing.close();
      pool.close();
    } catch (IOException | SQLException e) {
      log("cannot close", e);
    }
  }
}
