policies:
  - {name: stock,   match: {path: /stock},   timeout: 1s}
  - {name: prices,  match: {path: /prices},  retry: {attempts: 3, backoff: 20ms}}
  - {name: reviews, match: {path: /reviews}, breaker: {consecutive-failures: 5, open: 10s}}
  - {name: search,  match: {path: /search},  timeout: 1s, bulkhead: 4}
  - {name: orders,  match: {path: /orders},  timeout: 1s}
  - {name: reports, match: {class: com.example.shop.SalesReport}, timeout: 1s}
