description: Each score under the version that it is calibrated by. An edit of the Constitution makes no new judge.
group: judge
is_internal: true
build: view
depends_on: [offline_scores]
