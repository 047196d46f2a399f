@echo off
rem Starts the command line with the jars in ..\lib. The script beside this one explains the settings.
setlocal
set "OCLVISION_JAVA=java"
if defined JAVA_HOME set "OCLVISION_JAVA=%JAVA_HOME%\bin\java.exe"
if not defined OPENCV_OPENCL_CACHE_ENABLE set OPENCV_OPENCL_CACHE_ENABLE=false
if not defined OPENCV_LOG_LEVEL set OPENCV_LOG_LEVEL=SILENT
set OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1
"%OCLVISION_JAVA%" --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=50 -Djava.awt.headless=true -cp "%~dp0..\lib\*" org.oclvision.cli.Main %*
exit /b %ERRORLEVEL%
