name: tours
title: Tours
output_only: true
