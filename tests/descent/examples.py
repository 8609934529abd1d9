"""Problems from textbooks and common test functions, with their right results."""

EXAMPLES = {
    "course-notes": (
        {"objective": "x_1^2 + 2x_2^2 - 4x_1 - 2x_1 x_2", "start": [1, 1], "eps": "0.01"},
        {
            "points": [
                ["3", "1"],
                ["3", "3/2"],
                ["7/2", "3/2"],
                ["7/2", "7/4"],
                ["15/4", "7/4"],
                ["15/4", "15/8"],
                ["31/8", "15/8"],
                ["31/8", "31/16"],
                ["63/16", "31/16"],
                ["63/16", "63/32"],
                ["127/32", "63/32"],
                ["127/32", "127/64"],
                ["255/64", "127/64"],
                ["255/64", "255/128"],
                ["511/128", "255/128"],
                ["511/128", "511/256"],
            ],
            "status": "converged",
            "rounds": 8,
            "value": "-262143/32768",
            "phi": ["alpha**2-6*alpha+2", "2*alpha**2-6*alpha-3", "alpha**2-7*alpha+9/2", "2*alpha**2-7*alpha-7/4"],
        },
    ),
    "course-notes-step-length": (
        {"objective": "x_1^2 + 2x_2^2 - 4x_1 - 2x_1 x_2", "start": [1, 1], "alpha": "step", "rounds": 1},
        {"points": [["3", "1"], ["3", "3/2"]], "phi": ["alpha**2-4*alpha-3", "2*alpha**2-2*alpha-7"]},
    ),
    "article": (
        {"objective": "\\frac{1}{2}(x^2+xy+y^2)", "start": [0, 2], "rounds": 2},
        {
            "points": [["-1", "2"], ["-1", "1/2"], ["-1/4", "1/2"], ["-1/4", "1/8"]],
            "status": "round-limit",
            "rounds": 2,
            "value": "3/128",
        },
    ),
    "negative-start": (
        {"objective": "x1^2+2x2^2-4x1-2x1x2", "start": [1, -3]},
        {"points": [["-1", "-3"], ["-1", "-1/2"]], "phi": ["alpha**2+2*alpha+18"]},
    ),
    "separable": (
        {"objective": "(x - 3)^2 + (y + 2)^2", "start": ["0", "0"]},
        {"points": [["3", "0"], ["3", "-2"], ["3", "-2"], ["3", "-2"]], "status": "converged", "rounds": 2},
    ),
    "sevenths": (
        {
            "objective": "f(x₁,x₂) = 7x₁² + 3x₂² + 0.5x₁x₂ − 3x₁ − 5x₂ + 2",
            "start": ["2", "-2"],
            "eps": "0.0001",
            "stop": "value",
        },
        {
            "points": [
                ["2/7", "-2"],
                ["2/7", "17/21"],
                ["109/588", "17/21"],
                ["109/588", "5771/7056"],
                ["36565/197568", "5771/7056"],
                ["36565/197568", "1939115/2370816"],
            ],
            "status": "converged",
            "rounds": 3,
        },
    ),
    "stop-on-displacement": (
        {"objective": "2x_1^2+4x_2^2-5x_1x_2+11x_1+8x_2-3", "start": ["1", "1"], "eps": "1e-4"},
        {"points": [["-3/2", "1"], ["-3/2", "-31/16"], ["-331/64", "-31/16"], ["-331/64", "-2167/512"]], "rounds": 46},
    ),
    "stop-on-max-norm": (
        {"objective": "2x_1^2+4x_2^2-5x_1x_2+11x_1+8x_2-3", "start": ["1", "1"], "eps": "1e-4", "stop": "max-norm"},
        {"rounds": 45},
    ),
    "stop-on-value": (
        {"objective": "2x_1^2+4x_2^2-5x_1x_2+11x_1+8x_2-3", "start": ["1", "1"], "eps": "1e-4", "stop": "value"},
        {"rounds": 29},
    ),
    "y-first": (
        {"objective": "2x^2 + y^2 – 2xy – 8x + 2y + 10", "start": ["-2", "-2"], "order": ["y", "x"]},
        {"points": [["-2", "-3"], ["1/2", "-3"], ["1/2", "-1/2"], ["7/4", "-1/2"]]},
    ),
    "tie-with-eps": ({"objective": "x^2+y^2", "start": ["0.3", "0.4"], "eps": "0.5"}, {"rounds": 1}),
    "tie-with-eps-strict": (
        {"objective": "x^2+y^2", "start": ["0.3", "0.4"], "eps": "0.5", "strict": True},
        {"rounds": 2},
    ),
    "quartic": (
        {"objective": "(x_1-2)^4+(x_1-2x_2)^2", "start": ["0", "3"]},
        {
            "points": [
                ["3.12817389836", "3.00000000000"],
                ["3.12817389836", "1.56408694918"],
                ["2.62943179699", "1.56408694918"],
                ["2.62943179699", "1.31471589849"],
                ["2.44872569604", "1.31471589849"],
                ["2.44872569604", "1.22436284802"],
            ],
            "status": "converged",
        },
    ),
    "three-real-roots": (
        {"objective": "x^4/2-3x^3-3x^2+4x+y^2", "start": [0, 1]},
        {"points": [["5.01838681470", "1.00000000000"], ["5.01838681470", "0.0"]]},
    ),
    "doubling-fractions": (
        {"objective": "(xy-1)^2+x^2/10+(y-2)^2", "start": [1, 1], "eps": "1e-9"},
        {
            "points": [
                ["0.909090909091", "1.00000000000"],
                ["0.909090909091", "1.59276018100"],
                ["0.604030962488", "1.59276018100"],
                ["0.604030962488", "1.90791989494"],
                ["0.510117414530", "1.90791989494"],
                ["0.510117414530", "1.99180925512"],
                ["0.489712399626", "1.99180925512"],
                ["0.489712399626", "2.00812694204"],
                ["0.485926454497", "2.00812694204"],
                ["0.485926454497", "2.01106475596"],
                ["0.485250882172", "2.01106475596"],
                ["0.485250882172", "2.01158592535"],
                ["0.485131226272", "2.01158592535"],
                ["0.485131226272", "2.01167813650"],
                ["0.485110061385", "2.01167813650"],
                ["0.485110061385", "2.01169444388"],
            ],
            "status": "converged",
        },
    ),
    "slow-valley": (
        {"objective": "(x^2+1.998xy+y^2)/2", "start": [0, 2], "eps": "0.001"},
        {"status": "converged", "rounds": 868},
    ),
    "concave": ({"objective": "x^2-y^2", "start": [1, 1]}, {"points": [["0", "1"]], "status": "no-minimum"}),
    "flat-line": ({"objective": "(xy-1)^2", "start": [2, 0], "rounds": 1}, {"points": [["2", "0"], ["2", "1/2"]]}),
    "local-minimum-only": (
        {"objective": "x**3+y**3-3*x*y", "start": ["0", "16"]},
        {
            "points": [
                ["4.00000000000", "16.0000000000"],
                ["4.00000000000", "2.00000000000"],
                ["1.41421356237", "2.00000000000"],
                ["1.41421356237", "1.18920711500"],
            ],
            "status": "converged",
        },
    ),
    "runs-away": ({"objective": "(x1-2)^3+(2x2+1)^2-4x1x2", "start": [-3, 1]}, {"status": "no-minimum"}),
    "course-notes-analysis": (
        {"objective": "x_1^2 + 2x_2^2 - 4x_1 - 2x_1 x_2", "start": [1, 1], "eps": "0.01"},
        {"finding": "global-minimum", "optimum": ["4", "2"], "rate": "1/2"},
    ),
    "article-analysis": (
        {"objective": "\\frac{1}{2}(x^2+xy+y^2)", "start": [0, 2]},
        {"finding": "global-minimum", "optimum": ["0", "0"], "rate": "1/4"},
    ),
    "slow-valley-analysis": (
        {"objective": "(x^2+1.998xy+y^2)/2", "start": [0, 2], "eps": "0.001"},
        {"finding": "short", "optimum": ["0", "0"]},
    ),
    "saddle": (
        {"objective": "x^2+y^2+4xy", "start": [0, 0]},
        {"status": "converged", "finding": "not-a-minimum", "better_point": "x**2+y**2+4*x*y"},
    ),
    "ridge": (
        {"objective": "\\max\\{x,y\\}+0.1(x^2+y^2)", "start": [0, 0]},
        {
            "points": [["0", "0"], ["0", "0"]],
            "status": "converged",
            "finding": "not-a-minimum",
            "better_point": "Max(x,y)+(x**2+y**2)/10",
        },
    ),
    "ridge-rotated": (
        {"objective": "\\max\\{x,y\\}+0.1(x^2+y^2)", "start": [0, 0], "directions": [[1, 1], [1, -1]]},
        {"points": [["-5/2", "-5/2"], ["-5/2", "-5/2"]], "value": "-5/4"},
    ),
    "golden-section": (
        {"objective": "x_1^2 + 2x_2^2 - 4x_1 - 2x_1 x_2", "start": [1, 1], "eps": "0.01", "line_search": "golden"},
        {
            "points": [["3.002196", "1.000000"], ["3.002196", "1.501746"]],
            "point": ["3.995681", "1.997798"],
            "rounds": 8,
            "tolerance": 1e-06,
        },
    ),
    "lipschitz": (
        {
            "objective": "\\frac{1}{2}(x^2+xy+y^2)",
            "start": [0, 2],
            "line_search": "lipschitz",
            "lipschitz": [2, 2],
            "rounds": 1,
        },
        {"points": [["-1/2", "2"], ["-1/2", "9/8"]]},
    ),
    "greedy": (
        {"objective": "\\frac{1}{2}(x^2+xy+y^2)", "start": [0, 2], "rule": "greedy", "rounds": 1},
        {"points": [["0", "0"]]},
    ),
    "rho-value": (
        {"objective": "\\frac{1}{2}(x^2+2\\rho xy+y^2)", "start": [0, 2], "parameters": {"rho": "0.9"}, "rounds": 1},
        {"points": [["-9/5", "2"], ["-9/5", "81/50"]], "rate": "81/100"},
    ),
    "rho-symbol": (
        {"objective": "\\frac{1}{2}(x^2+2\\rho xy+y^2)", "start": [0, 2], "parameters": {"rho": [-1, 1]}, "rounds": 2},
        {
            "points": [["-2*rho", "2"], ["-2*rho", "2*rho**2"], ["-2*rho**3", "2*rho**2"], ["-2*rho**3", "2*rho**4"]],
            "rate": "rho**2",
        },
    ),
    "exponentials": (
        {"objective": "e^{x_1 - x_2+1}+e^{x_2-x_3+2}+e^{x_3-x_1+3}", "start": ["1", "20", "5"], "rounds": 2},
        {
            "points": [
                ["27/2", "20", "5"],
                ["27/2", "35/4", "5"],
                ["27/2", "35/4", "85/8"],
                ["171/16", "35/4", "85/8"],
                ["171/16", "325/32", "85/8"],
                ["171/16", "325/32", "635/64"],
            ]
        },
    ),
    "sine": (
        {"objective": "x^2/4+\\sin x+(y-x)^2", "start": [1, 1]},
        {
            "points": [
                ["0.437710148623", "1.00000000000"],
                ["0.437710148623", "0.437710148623"],
                ["-0.0493449942175", "0.437710148623"],
                ["-0.0493449942175", "-0.0493449942175"],
            ],
            "status": "converged",
        },
    ),
    "box": (
        {
            "objective": "((a1+a3)**2+(a2+a3)**2)/2-a1-a2-a3",
            "start": ["0", "0", "0"],
            "bounds": {"a1": [0, 1], "a2": [0, 1], "a3": [0, 1]},
        },
        {"points": [["1", "0", "0"], ["1", "1", "0"], ["1", "1", "0"]], "status": "converged"},
    ),
    "lasso": (
        {"objective": "(w1+w2)^2-3.4(w1+w2)+3+|w1|+|w2|", "start": ["0", "0"]},
        {"points": [["6/5", "0"], ["6/5", "0"]], "status": "converged"},
    ),
    "kink-stall": (
        {"objective": "|3x_1+4x_2| + |x_1-2x_2|", "start": ["1", "3"]},
        {
            "points": [["-4", "3"], ["-4", "3"]],
            "finding": "not-a-minimum",
            "better_point": "Abs(3*x1+4*x2)+Abs(x1-2*x2)",
        },
    ),
    "infimum-not-reached": ({"objective": "(x^2+4)/(x^2+2)+y^2", "start": [1, 1]}, {"status": "no-minimum"}),
}
